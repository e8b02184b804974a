MEMORY {
  flash (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  stack (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}

ENTRY(lightloom_reset)

SECTIONS {
  .text : {
    LONG(ORIGIN(stack) + LENGTH(stack))
    KEEP(*(.vectors))
    *(.text*)
    *(.rodata*)
  } > flash
  .noinit (NOLOAD) : { *(.noinit) } > stack
  .data : { *(.data*) *(.bss*) *(.init_array*) } > stack
  /DISCARD/ : { *(.ARM.exidx*) }
}

ASSERT(SIZEOF(.data) == 0, "kernels may have no mutable or constructed globals")
