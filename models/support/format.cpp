// The one compiled copy of fmt in the models, so that their users need not link it. All other sources see
// only its declarations.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace {

// Inline functions are emitted only if they are used.
[[gnu::used]] constexpr std::string (*format)(fmt::string_view, fmt::format_args) = &fmt::vformat;
#if FMT_VERSION < 110000
[[gnu::used]] constexpr auto format_error = &fmt::detail::throw_format_error;
#else
[[gnu::used]] constexpr auto format_error = &fmt::report_error;
#endif

}  // namespace
