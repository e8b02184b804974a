#pragma once

namespace lightloom::report {

/// Registers a temporary file for `remove_drafts`. The string must stay valid until `forget_draft` is called
/// with the same pointer.
void note_draft(const char* file);
void forget_draft(const char* file);

/// Removes the registered files, for a program that exits without unwinding. This function is
/// async-signal-safe, and a forked child removes only its own files.
void remove_drafts();

/// Call this from `main`. SIGINT, SIGTERM, SIGPIPE and similar signals then remove the temporary files before
/// they end the program. A write beyond `ulimit -f` fails, as on a full disk.
void remove_drafts_on_signals();

}  // namespace lightloom::report
