/* The stack is at the bottom of the SRAM, so that an overflow faults instead of overwriting the globals. */
MEMORY {
  flash (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  stack (rw) : ORIGIN = 0x20000000, LENGTH = 16K
  data (rw) : ORIGIN = 0x20004000, LENGTH = 48K
}

ENTRY(lightloom_reset)

SECTIONS {
  .text : {
    LONG(ORIGIN(stack) + LENGTH(stack))
    KEEP(*(.vectors))
    *(.text*)
    *(.rodata*)
    . = ALIGN(4);
    lightloom_constructors = .;
    KEEP(*(SORT(.init_array.*) .init_array))
    lightloom_constructors_end = .;
  } > flash
  .data : ALIGN(4) {
    lightloom_data = .;
    *(.data*)
    . = ALIGN(16);
    lightloom_data_end = .;
  } > data AT > flash
  lightloom_data_image = LOADADDR(.data);
  .bss (NOLOAD) : {
    *(.bss* COMMON)
    . = ALIGN(16);
    lightloom_bss_end = .;
  } > data
  .noinit (NOLOAD) : {
    *(.noinit)
    . = ALIGN(8);
    lightloom_heap = .;
  } > data
  lightloom_heap_end = ORIGIN(data) + LENGTH(data);
  /DISCARD/ : { *(.ARM.exidx*) }
}
