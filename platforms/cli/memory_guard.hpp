#pragma once

namespace lightloom::cli {

/// When memory use nears the limit, removes the temporary files and exits with a message and status 2, before
/// Linux kills the process silently. This catches growth that no estimate predicts, such as the source queues
/// of a saturated network. Forked children are guarded too.
void guard_memory();

}  // namespace lightloom::cli
