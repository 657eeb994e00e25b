// Debian's AsmJit is an archive that was not built for shared libraries. It reads `stderr` as if that were
// its own variable, which the linker refuses. So the library is linked with `--wrap=stderr`, and has a copy.

#include <cstdio>

// NOLINTBEGIN(readability-identifier-naming): the linker chooses these names
extern "C" {
extern std::FILE* __real_stderr;
[[gnu::visibility("hidden")]] std::FILE* __wrap_stderr = __real_stderr;
}
// NOLINTEND(readability-identifier-naming)
