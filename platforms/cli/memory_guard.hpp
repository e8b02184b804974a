#pragma once

namespace lightloom::cli {

/// Ends the program with a message and exit status 2, and leaves no draft, if it has used nearly all the
/// memory that it may. Linux would kill it without a word. This is for growth that no estimate foresees, as
/// of the queues before a saturated network. A forked child is guarded too.
void guard_memory();

}  // namespace lightloom::cli
