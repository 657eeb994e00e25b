#include "tests/fuzz/targets.hpp"

#include <stdexcept>

#include "frontend/formats/verifyta_log.hpp"
#include "frontend/scenario/units.hpp"
#include "model/network/text.hpp"
#include "model/tester/plan.hpp"
#include "tests/fuzz/link.hpp"
#include "tests/fuzz/recordings.hpp"
#include "tests/support/networks.hpp"

namespace taemu::testing {
namespace {

constexpr std::string_view queried_model = R"(
  const int N = 2; typedef int[0,N-1] id_t; typedef scalar[2] set_t;
  int n, a[N]; bool b; clock x, y[N]; struct { int f; bool g[2]; } s; chan c[N]; broadcast chan go;
  int twice(int v) { return 2 * v; }
  process P(const id_t i) { clock t; int k; bool odd() { return k % 2; } state idle, busy; init idle; }
  process Q() { state one, two; init one; }
  system P, Q;)";

template <class Work>
std::string refusal_of(const Work& work) {
  try {
    work();
    return {};
  } catch (const BadInput& refusal) {
    return refusal.what();
  } catch (const BadValue& refusal) {
    return refusal.what();
  }
}

void read_model(const std::string& text) {
  Example example(text);
  example.model.own_queries();
  // What the front end lets through must be fit for the tester.
  const Plan plan(example.network(), example.settings(Policy::random, Timers::narrow));
}

std::string read_queries(const std::string& text) {
  Example example{std::string(queried_model)};
  refusal_of([&] { example.model.read_condition(example.snippet(text)); });
  return refusal_of([&] {
    for (const ReadQuery& read : example.model.read_queries(example.sources.add("queries.q", text))) {
      if (!read.errors.empty()) throw BadInput(read.errors);
      if (const auto* form = std::get_if<Reachability>(&read.query.form))
        text_of(example.network(), form->predicate);
    }
  });
}

void read_log(const std::string& text) {
  Sources sources;
  read_verifyta_log(sources, sources.add("log", text));
}

std::string read_units(const std::string& text) {
  using Limits = std::numeric_limits<std::int64_t>;
  refusal_of([&] { parse_integer(text, Limits::min(), Limits::max()); });
  refusal_of([&] { parse_unsigned(text); });
  refusal_of([&] { parse_time_limit(text); });
  refusal_of([&] { real_time_text(parse_picoseconds(text), max_hertz); });
  refusal_of([&] {
    const std::int64_t hertz = parse_hertz(text);
    if (parse_hertz(frequency_text(hertz)) != hertz) throw std::logic_error("a frequency does not read back");
  });
  return refusal_of([&] { parse_duration(text); });
}

}  // namespace

std::string stream(std::string_view parser, const std::string& text) {
  if (parser == "model") return refusal_of([&] { read_model(text); });
  if (parser == "queries") return read_queries(text);
  if (parser == "log") return refusal_of([&] { read_log(text); });
  if (parser == "link") return read_link(text);
  if (parser == "units") return read_units(text);
  if (parser == "vcd" || parser == "csv") return refusal_of([&] { read_recording(parser, text); });
  throw std::invalid_argument("there is no parser called " + std::string(parser));
}

}  // namespace taemu::testing
