#include "frontend/uppaal/refusals.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "frontend/uppaal/limits.hpp"

namespace taemu::uppaal {
namespace {

struct Extension {
  std::string_view what;
  std::string_view words;  // each between spaces
};

constexpr std::array keywords{
    Extension{"hybrid clocks", " hybrid "},
    Extension{"external functions", " import "},
    Extension{"dynamic processes", " dynamic spawn foreach "},
    Extension{"update hooks", " before_update after_update "},
    Extension{"input/output declarations", " IO "},
    Extension{"switch statements", " switch "},
};

constexpr std::array names{
    Extension{
        "floating-point numbers",
        " double fabs fmod fma fmax fmin fdim exp exp2 expm1 ln log log10 log2 log1p pow sqrt cbrt hypot"
        " sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf erfc tgamma lgamma ceil"
        " floor trunc round fint ldexp ilogb logb nextafter copysign fpclassify isfinite isinf isnan"
        " isnormal signbit isunordered M_PI M_PI_2 M_PI_4 M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_1_PI"
        " M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2 FLT_MIN FLT_MAX DBL_MIN DBL_MAX "},
    Extension{"random numbers",
              " random random_arcsine random_beta random_gamma random_normal random_poisson random_tri"
              " random_weibull "},
    Extension{"strings", " string "},
    Extension{"dynamic processes", " exit numOf "},
    Extension{"jumps within loops", " break continue "},
};

std::optional<std::string_view> find(std::span<const Extension> extensions, std::string_view word) {
  const std::string spaced = fmt::format(" {} ", word);
  for (const Extension& extension : extensions) {
    if (extension.words.find(spaced) != std::string_view::npos) return extension.what;
  }
  return {};
}

}  // namespace

bool Errors::attempt(const std::function<void()>& part) const {
  // Many processes may repeat one error, and each failure takes time.
  constexpr std::int64_t max_failures = 100 * max_errors;
  try {
    part();
    return true;
  } catch (const BadInput& error) {
    if (error.diagnostics.front().code == Code::limit) throw;
    report(error.diagnostics.front());
  } catch (const FollowOn&) {
    ++findings.failures;
  }
  if (findings.failures > max_failures) throw TooManyErrors{};
  return false;
}

void Errors::report(const Diagnostic& error) const {
  ++findings.failures;
  const auto same_place = [&](const Diagnostic& other) {
    return other.line == error.line && other.column == error.column && other.file == error.file;
  };
  if (std::any_of(findings.errors.begin(), findings.errors.end(), same_place)) return;
  if (std::ssize(findings.errors) == max_errors) throw TooManyErrors{};
  findings.errors.push_back(error);
}

void Errors::warn(Origin origin, Code code, std::string message, std::string advice) const {
  if (std::ssize(findings.warnings) == max_warnings || !findings.places.emplace(origin, code).second) return;
  findings.warnings.push_back(describe(origin, code, std::move(message), std::move(advice)));
}

void Errors::ignore(Origin origin, std::string_view what, std::string advice) const {
  if (!findings.ignored.emplace(what).second) return;
  warn(origin, Code::ignored, fmt::format("{} have no effect on the tester", what), std::move(advice));
}

void Errors::ignore_rate(Origin origin) const {
  ignore(origin, "exponential rates",
         "as in UPPAAL's symbolic queries, any delay is possible; the policy picks one");
}

void Errors::ignore_weight(Origin origin) const {
  ignore(origin, "branch weights",
         "as in UPPAAL's symbolic queries, every branch is possible, even at weight 0");
}

void Errors::ignore_player(Origin origin) const {
  ignore(origin, "the marks of uncontrollable edges", "such an edge runs like any other");
}

Diagnostic Errors::describe(Origin origin, Code code, std::string message, std::string advice) const {
  Diagnostic diagnostic = diagnose(sources, origin, code, std::move(message), std::move(advice));
  diagnostic.instance = instance;
  return diagnostic;
}

void Errors::fail(Origin origin, Code code, std::string message, std::string advice) const {
  throw BadInput(describe(origin, code, std::move(message), std::move(advice)));
}

Diagnostic Errors::refusal(Origin origin, std::string_view what) const {
  return describe(origin, Code::unsupported, fmt::format("{} are not supported", what));
}

void Errors::unsupported(Origin origin, std::string_view what) const {
  throw BadInput(refusal(origin, what));
}

void Errors::limit(Origin origin, std::int64_t count, std::int64_t most, std::string_view what) const {
  if (count > most) fail(origin, Code::limit, fmt::format("this passes the limit of {} {}", most, what));
}

void Errors::limit_nesting(Origin origin, std::int32_t depth) const {
  limit(origin, depth, max_nesting, "levels of nesting");
}

std::optional<std::string_view> unsupported_keyword(std::string_view word) { return find(keywords, word); }

std::optional<std::string_view> unsupported_name(std::string_view name) { return find(names, name); }

}  // namespace taemu::uppaal
