#include "runtime/hardware/synth/synth.hpp"

#include <array>
#include <cmath>
#include <fstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "runtime/hardware/synth/netlist.hpp"
#include "runtime/os/program.hpp"

namespace taemu::hardware {
namespace {

using Json = nlohmann::json;

constexpr os::Tool yosys{"yosys", "yosys"};
constexpr os::Tool nextpnr{"nextpnr-ice40", "nextpnr-ice40"};

constexpr const char* netlist_file = "netlist.json";
constexpr const char* report_file = "nextpnr.json";
constexpr const char* yosys_log = "yosys.log";
constexpr const char* nextpnr_log = "nextpnr.log";

bool run_yosys(const SynthRequest& request) {
  // The registers are marked before flattening mixes their names with those of the wires that read them.
  // Yosys would give each location a flip-flop, which makes the tester larger and much slower.
  const std::string script =
      fmt::format(R"(read_verilog {0}; setattr -set fsm_encoding "none" w:*; )"
                  "synth_ice40 -top {1} -run :flatten; "
                  "setattr -set {2} 1 t:$dff %co:+[Q] w:* %i; synth_ice40 -top {1} -run flatten:map_ram; "
                  "{4}synth_ice40 -top {1} -run map_ram: -json {3}",
                  request.target.sources, request.target.top, register_mark, netlist_file,
                  request.target.saves_area ? "maccmap; techmap t:$alu r:Y_WIDTH<=18 %i; " : "");
  return os::run_tool(yosys, {"-q", "-l", yosys_log, "-p", script}, request.folder, request.should_stop)
      .has_value();
}

bool run_nextpnr(const SynthRequest& request, int seed) {
  const std::string megahertz = fmt::format("{:.6f}", static_cast<double>(request.hertz) / 1e6);
  std::vector<std::string> arguments = request.target.options;
  arguments.insert(arguments.end(),
                   {"-q", "-l", nextpnr_log, "--seed", std::to_string(seed), "--freq", megahertz,
                    "--timing-allow-fail", "--json", netlist_file, "--report", report_file});
  return os::run_tool(nextpnr, arguments, request.folder, request.should_stop).has_value();
}

/// The rest of the first line of nextpnr's log that holds the label.
std::string logged_after(const SynthRequest& request, std::string_view label) {
  std::ifstream log(request.folder / nextpnr_log);
  for (std::string line; std::getline(log, line);) {
    if (const std::size_t start = line.find(label); start != std::string::npos)
      return line.substr(start + label.size());
  }
  return {};
}

std::string shortage(const SynthRequest& request, std::int64_t needed, std::string_view part) {
  if (needed <= request.target.logic_cells) return {};
  return fmt::format("it needs {} {}, and the device has {}", needed, part, request.target.logic_cells);
}

/// Says why the design does not fit; empty if nextpnr failed for another reason. nextpnr writes no report
/// when it fails, so this reads its log.
std::string misfit_of(const SynthRequest& request, Area& area) {
  if (const std::string cells = logged_after(request, "ICESTORM_LC:"); !cells.empty())
    area.logic_cells = std::strtoll(cells.c_str(), nullptr, 10);
  if (std::string lack = shortage(request, area.logic_cells.value_or(0), "logic cells"); !lack.empty())
    return lack;
  const std::string error = logged_after(request, "ERROR: ");
  if (error.starts_with("Unable to") && error.find("$sb_io") != std::string::npos)
    return "it has more ports than the package has pins";
  for (const std::string_view start :
       {"Unable to place", "Unable to find", "Failed to expand", "Failed to route"}) {
    if (error.starts_with(start)) return "nextpnr says: " + error;
  }
  return {};
}

Timing timing_along(const Json& path, const YosysNetlist& netlist) {
  Timing timing;
  std::vector<PathPoint>& points = timing.critical_path;
  const auto add = [&](PathPoint point) {
    point.picoseconds = timing.logic_picoseconds + timing.routing_picoseconds;
    points.push_back(std::move(point));
  };
  for (const Json& step : path) {
    const bool routing = step.at("type") == "routing";
    if (routing) {
      PathPoint point = netlist.net(step.at("net"));
      if (points.empty() || (!point.meaning.empty() && point.signal != points.back().signal))
        add(std::move(point));
    }
    (routing ? timing.routing_picoseconds : timing.logic_picoseconds) +=
        std::llround(step.at("delay").get<double>() * 1e3);
  }
  add(netlist.register_in(path.at(path.size() - 1).at("to").at("cell")));
  return timing;
}

/// The critical path between registers. Paths from or to a pin are left out: they depend on the board.
std::optional<Timing> timing_of(const Json& report, const YosysNetlist& netlist) {
  if (report.at("fmax").empty()) return std::nullopt;
  for (const Json& path : report.at("critical_paths")) {
    if (path.at("from") == "<async>" || path.at("to") == "<async>") continue;
    Timing timing = timing_along(path.at("path"), netlist);
    timing.max_hertz = std::llround(report.at("fmax").front().at("achieved").get<double>() * 1e6);
    return timing;
  }
  throw os::ToolFailure("error: nextpnr-ice40 gave a frequency, but no path between registers");
}

SynthResult place_and_route(const SynthRequest& request, const YosysNetlist& netlist, int seed) {
  Area area = netlist.area();
  std::string misfit = shortage(request, area.luts, "LUTs");
  if (misfit.empty()) misfit = shortage(request, area.flip_flops, "flip-flops");
  if (!misfit.empty()) return {.area = area, .misfit = misfit};
  try {
    if (!run_nextpnr(request, seed)) return {.finished = false, .area = area};
  } catch (const os::ToolFailure&) {
    misfit = misfit_of(request, area);
    if (misfit.empty()) throw;
    return {.area = area, .misfit = misfit};
  }
  const Json report = Json::parse(std::ifstream(request.folder / report_file));
  area.logic_cells = report.at("utilization").at("ICESTORM_LC").at("used").get<std::int64_t>();
  return {.area = area, .timing = timing_of(report, netlist)};
}

}  // namespace

std::span<const char* const> synth_files() {
  static constexpr std::array files{netlist_file, report_file, yosys_log, nextpnr_log};
  return files;
}

SynthResult synthesise(const SynthRequest& request) {
  // What an earlier run left must not be taken for a result.
  for (const char* file : synth_files()) remove(request.folder / file);
  if (!run_yosys(request)) return {.finished = false};
  try {
    std::ifstream json(request.folder / netlist_file);
    const YosysNetlist netlist(json, request.target.top, request.meanings);
    // Another placement gains about a tenth at best.
    const auto is_near_miss = [&](const SynthResult& result) {
      return result.timing && !result.meets(request.hertz) && result.meets(request.hertz / 10 * 9);
    };
    SynthResult result = place_and_route(request, netlist, 1);
    for (int seed = 2; seed <= request.target.placements && is_near_miss(result); ++seed) {
      SynthResult other = place_and_route(request, netlist, seed);
      if (!other.finished || other.meets(result.timing->max_hertz)) result = std::move(other);
    }
    return result;
  } catch (const Json::exception& problem) {
    throw os::ToolFailure(fmt::format("error: cannot read what Yosys and nextpnr wrote to {}: {}",
                                      request.folder.string(), problem.what()));
  }
}

}  // namespace taemu::hardware
