#pragma once

namespace lightloom::report {

/// Notes a file for `remove_drafts`. The name must live until `forget_draft` gets the same pointer.
void note_draft(const char* file);
void forget_draft(const char* file);

/// For a program that ends without unwinding. It is safe in a signal handler, and a forked child removes only
/// its own.
void remove_drafts();

/// For `main`. Ctrl-C, SIGTERM, a closed pipe and the like then remove the drafts, and end the program as
/// they would have. A write past `ulimit -f` fails, as on a full disk.
void remove_drafts_on_signals();

}  // namespace lightloom::report
