#include "runtime/output/html/pin_data.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "frontend/scenario/units.hpp"
#include "runtime/output/phrases.hpp"

namespace taemu::output {
namespace {

std::string miss_text(const PinMiss& miss, const RunSetup& setup) {
  using enum PinMiss::Kind;
  const std::string length = real_time_text(miss.to - miss.from, setup.hertz);
  switch (miss.kind) {
    case early: return length + " early";
    case late: return length + " late";
    case silent: return fmt::format("did not come, {} past the limit", length);
    case invariant: return "breaks an invariant";
    case unknown: return "x or z";
    case not_taken: return "the specification cannot take it";
    case unheard: return "no process can receive it";
    case refused: return "the environment cannot take it";
    case fight: return "two drivers fight";
    case not_allowed: break;
  }
  return "not allowed";
}

std::string_view direction_text(const PortText& port) {
  if (port.is_inout) return "inout";
  return port.from_device ? "out" : "in";
}

PageData offset_json(std::optional<Cycle> cycle, Cycle origin) {
  return cycle ? PageData(*cycle - origin) : PageData();
}

PageData lane_json(const PinLane& lane, const PortText& port, Cycle origin) {
  PageData json{{"pin", port.pin},
                {"process", port.process},
                {"route", route_text(port)},
                {"isEvent", carries_events(port)},
                {"direction", direction_text(port)},
                {"initial", lane.initial},
                {"changes", PageData::array()},
                {"windows", PageData::array()}};
  for (const auto& [cycle, value, first, last] : lane.changes)
    json["changes"].push_back({cycle - origin, value, offset_json(first, origin), offset_json(last, origin)});
  for (const conformance::Window& window : lane.windows) {
    json["windows"].push_back({window.from - origin, offset_json(window.to, origin),
                               window.value ? PageData(*window.value) : PageData()});
  }
  return json;
}

}  // namespace

PageData pins_json(const Timeline& timeline) {
  if (timeline.pins.empty()) return {};
  const Cycle origin = timeline.stops.front().cycle;
  PageData json{{"hertz", timeline.setup.hertz},
                {"origin", origin.count},
                {"lanes", PageData::array()},
                {"misses", PageData::array()}};
  for (std::size_t i = 0; i < timeline.pins.size(); ++i)
    json["lanes"].push_back(lane_json(timeline.pins[i], timeline.setup.ports.at(i), origin));
  for (const PinMiss& miss : timeline.misses) {
    const Mark& fault = timeline.marks.at(miss.mark);
    json["misses"].push_back({{"lane", miss.port.index},
                              {"row", fault.row ? PageData(*fault.row) : PageData()},
                              {"since", miss.since - origin},
                              {"from", miss.from - origin},
                              {"to", miss.to - origin},
                              {"came", offset_json(miss.came, origin)},
                              {"text", miss_text(miss, timeline.setup)}});
  }
  return json;
}

}  // namespace taemu::output
