#pragma once

namespace lightloom::report {

/// Registers a temporary file for `remove_temporary_files`. The string must stay valid until
/// `unregister_temporary_file` is called with the same pointer.
void register_temporary_file(const char* file);
void unregister_temporary_file(const char* file);

/// Removes the registered files, for a program that exits without unwinding. This function is
/// async-signal-safe, and a forked child removes only its own files.
void remove_temporary_files();

/// Call this from `main`. SIGINT, SIGTERM, SIGPIPE and similar signals then remove the temporary files before
/// they end the program. A write beyond `ulimit -f` fails, as on a full disk.
void remove_temporary_files_on_signals();

}  // namespace lightloom::report
