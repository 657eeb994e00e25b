#include <map>
#include <regex>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/network/errors.hpp"
#include "model/support/mix.hpp"
#include "model/support/strings.hpp"
#include "runtime/devices/hdl/keys.hpp"
#include "runtime/devices/hdl/launch.hpp"
#include "runtime/devices/vhdl/bench.hpp"
#include "runtime/devices/vhdl/initial.hpp"
#include "runtime/devices/vhdl/rewrite.hpp"
#include "runtime/os/files.hpp"

namespace taemu::devices {

extern const std::string_view transcript_hpp_text;
extern const std::string_view vpi_harness_cpp_text;

namespace vhdl {
namespace {

namespace fs = std::filesystem;

constexpr os::Tool ghdl{"ghdl", "ghdl"};
constexpr os::Tool compiler{"g++", "g++"};
constexpr auto standards = string_array("1993", "2002", "2008");
constexpr const char* default_standard = "08";
constexpr const char* bench_file = "taemu-bench.vhd";
constexpr const char* initial_file = "taemu-initial.vhd";
constexpr const char* probe_file = "probe.vcd";
constexpr const char* harness_file = "harness.vpi";

// GHDL's mcode back end compiles as it starts, so a device's program is this script. It holds no text of the
// user's. --workdir keeps GHDL from a library that the user has left in the folder where it runs. GHDL
// announces the harness on standard error, which the harness then takes over.
constexpr const char* start_script = R"(#!/bin/sh
here=${{0%/*}}
exec ghdl -c {} --workdir="$here" {} -r {} --vpi="$here/{}" --stop-delta=100000 2>/dev/null
)";

std::vector<std::string> options_for(const std::string& standard) {
  // As synthesis tools do, these take Synopsys's packages, UTF-8 in comments, and small breaches of the
  // standard. An instance with no entity would leave its outputs undriven.
  return {"--std=" + standard,
          "-fsynopsys",
          "-fexplicit",
          "-frelaxed",
          "-C",
          "-Werror=binding",
          "-fno-color-diagnostics",
          "-fno-caret-diagnostics"};
}

std::string harness_text() {
  return fmt::format("{}{}{}", module_headers(), transcript_hpp_text, vpi_harness_cpp_text);
}

/// Reads an error of analysis, or an assertion or a check that fails while the design is elaborated.
std::optional<ToolDiagnostic> read_ghdl_line(const std::string& line) {
  static const std::regex analysed(
      R"((?:/.*/)?(taemu-[\w.]+):(\d{1,9}):(\d{1,9}):(?:error:|@\w+:\(\w+ failure\):)? (.*))");
  static const std::regex checked(R"(.*:error: (.*) at /.*/(taemu-[\w.]+):(\d{1,9}).*)");
  std::smatch parts;
  if (std::regex_match(line, parts, checked))
    return ToolDiagnostic{parts[2], std::stoi(parts[3]), 1, parts[1]};
  if (!std::regex_match(line, parts, analysed)) return std::nullopt;
  ToolDiagnostic error{parts[1], std::stoi(parts[2]), std::stoi(parts[3]), parts[4]};
  // GHDL misses the delay that taemu took out.
  if (error.message == "time expression required here")
    error.message = "a waveform with several values cannot be simulated, since delays take no time";
  return error;
}

class VhdlBuild {
 public:
  explicit VhdlBuild(const DeviceJob& job)
      : job_(job),
        version_(job.run(ghdl, {"--version"})),
        standard_(job.spec().vhdl_standard.empty() ? default_standard : job.spec().vhdl_standard) {
    if (version_.find("mcode") == std::string::npos && version_.find("JIT") == std::string::npos) {
      throw os::ToolFailure(
          "error: a VHDL device needs GHDL's mcode back end\n      = it is in the Debian package ghdl-mcode");
    }
  }

  void complete(Launch& launch) {
    const std::string design = copy_sources();
    Bench bench = plan_bench(launch);
    const BenchText probe = bench.probe();
    const os::CachedFiles probed(design + probe.text, {probe_file});
    if (!probed.are_there()) {
      check_syntax();
      elaborate(probe, "--vcd=" + here(probe_file).string());
      probed.take_from(scratch_.path());
    }
    check_module_pins(job_, launch, bench.read_probe(os::read_file(probed.path(probe_file))));

    const BenchText whole = bench.whole();
    std::vector<std::string> names{"start", harness_file, bench_file};
    names.insert(names.end(), aliases_.begin(), aliases_.end());
    launch.built.emplace(design + whole.text + harness_text(), names);
    if (!launch.built->are_there()) {
      elaborate(whole, "--no-run");
      build_harness();
      os::write_file(here("start"), script());
      fs::permissions(here("start"), fs::perms::owner_exec, fs::perm_options::add);
      launch.built->take_from(scratch_.path());
    }
    launch.program = launch.built->path("start");
    launch.find_file = [files = files_](const std::string& alias) {
      return files.contains(alias) ? files.at(alias) : Located<std::string>{alias};
    };
  }

 private:
  fs::path here(const std::string& name) const { return fs::absolute(scratch_.path() / name); }

  /// Writes the files that GHDL reads, and gives a cache key for them.
  std::string copy_sources() {
    std::string key = version_;
    for (const LocatedPath& file : job_.spec().files) {
      const std::string alias = fmt::format("taemu-file{}.vhd", files_.size());
      const FileId id = job_.find(file.value);
      const std::string text = rewritten(job_, id);
      os::write_file(here(alias), text);
      files_[alias] = {file.value, {id}};
      aliases_.push_back(alias);
      key += fmt::format("\n{}\n{}", text.size(), text);
    }
    if (job_.spec().starts_zero || job_.spec().starts_random) {
      os::write_file(here(initial_file), initial_package);
      aliases_.emplace_back(initial_file);
      key += initial_package;
    }
    return key + script();
  }

  Bench plan_bench(const Launch& launch) const {
    try {
      return {job_, launch, read_top_entity(job_)};
    } catch (const BadInput&) {
      // A syntax error may be the cause.
      check_syntax();
      throw;
    }
  }

  std::string script() const {
    return fmt::format(start_script, joined(options_for(standard_), " "),
                       fmt::format(R"("$here"/{} "$here"/{})", joined(aliases_, R"( "$here"/)"), bench_file),
                       bench_top, harness_file);
  }

  std::vector<std::string> command(std::vector<std::string> arguments, const std::string& standard) const {
    std::ranges::copy(options_for(standard), std::back_inserter(arguments));
    arguments.push_back("--workdir=" + here(".").string());
    for (const std::string& alias : aliases_) arguments.push_back(here(alias));
    return arguments;
  }

  /// If another standard takes the files, the error says so.
  void check_syntax() const {
    // Importing parses the files. They go into a library that nothing reads.
    const auto import = [&](const std::string& standard) {
      return command({"-i", "--work=taemu_parsed"}, standard);
    };
    try {
      compile(import(standard_), {});
    } catch (const BadInput& error) {
      const bool is_2008 = standard_ == default_standard;
      const auto other =
          os::try_tool(ghdl, import(is_2008 ? "93" : default_standard), scratch_.path(), job_.should_stop);
      if (!other || other->code != 0) throw;
      Diagnostic found = error.diagnostics.front();
      found.advice =
          fmt::format("if this is VHDL-{0}, give the device 'standard: {0}'", is_2008 ? 1993 : 2008);
      throw BadInput(found);
    }
  }

  void elaborate(const BenchText& bench, const std::string& run_option) const {
    os::write_file(here(bench_file), bench.text);
    std::vector<std::string> arguments = command({"-c"}, standard_);
    arguments.insert(arguments.end(), {here(bench_file), "-r", bench_top, run_option});
    compile(arguments, bench);
  }

  void compile(const std::vector<std::string>& arguments, const BenchText& bench) const {
    // A design may read its files while it is elaborated.
    job_.compile(ghdl, arguments, folder_of(job_.spec().files.front()), [&](const std::string& line) {
      const std::optional<ToolDiagnostic> error = read_ghdl_line(line);
      return error ? std::optional(locate(*error, bench)) : std::nullopt;
    });
  }

  /// Moves an error to the user's file. One in the bench is thrown, at what that line stands for.
  ToolDiagnostic locate(ToolDiagnostic error, const BenchText& bench) const {
    if (error.file != bench_file) {
      error.file = files_.at(error.file).value;
      return error;
    }
    const auto& [origin, problem] = bench.causes.at(error.line - 1);
    job_.reject(origin, problem.empty() ? fmt::format("the device of {} does not compile: {}",
                                                      job_.spec().name(), error.message)
                                        : problem);
  }

  /// The harness is the same for all designs, so it is cached separately.
  void build_harness() const {
    const os::CachedFiles harness(version_ + job_.run(compiler, {"--version"}) + harness_text(),
                                  {harness_file});
    if (harness.are_there()) {
      fs::copy_file(harness.path(harness_file), here(harness_file));
      return;
    }
    write_module_headers(scratch_.path());
    os::write_file(here("runtime/devices/vhdl/transcript.hpp"), transcript_hpp_text);
    os::write_file(here("harness.cpp"), vpi_harness_cpp_text);
    job_.run(ghdl, {"--vpi-compile", "g++", "-std=c++20", "-O1", "-w", "-I.", "-c", "harness.cpp"},
             scratch_.path());
    job_.run(ghdl, {"--vpi-link", "g++", "-o", harness_file, "harness.o"}, scratch_.path());
    harness.take_from(scratch_.path());
  }

  const DeviceJob& job_;
  std::string version_;
  std::string standard_;
  os::ScratchFolder scratch_;
  // GHDL gets copies of the files under these names, which its messages then use.
  std::vector<std::string> aliases_;
  std::map<std::string, Located<std::string>> files_;
};

void set_standard(Scenario& scenario, const KeyValue& year) {
  scenario.devices.back().vhdl_standard = standards.at(parse_choice(year.text, standards)).substr(2);
}

/// A check that fails before the reset is over ends GHDL, as when a register's random value is an index out
/// of range. Hardware would go on, so the device starts again with other values.
DeviceFactory with_further_draws(DeviceFactory start) {
  return [start = std::move(start)](std::uint64_t seed) {
    constexpr int max_draws = 50;
    for (int draw = 1;; ++draw, seed = mix(seed + 1)) {
      try {
        return start(seed);
      } catch (const Refusal& refusal) {
        if (draw < max_draws) continue;
        throw Refusal(fmt::format("{}, with each of {} sets of random values; give the signals that are read "
                                  "here a range or an initial value",
                                  refusal.what(), max_draws),
                      refusal.origin);
      }
    }
  };
}

DeviceFactory build_vhdl(const DeviceJob& job) {
  Launch launch = module_launch(job);
  VhdlBuild(job).complete(launch);
  if (!job.spec().starts_random) return child_factory(std::move(launch));
  // A start from zeros shows the errors that no draw would mend.
  check_by_starting(job, launch);
  launch.setup.starts_random = true;
  return with_further_draws(child_factory(std::move(launch)));
}

}  // namespace
}  // namespace vhdl

KindDescriptor vhdl_kind() {
  const ScenarioKey standard{"devices",
                             "standard",
                             "The year of its VHDL: 1993, 2002, or 2008, which is the default.",
                             {.type = ValueType::integer, .low = 1993, .high = 2008},
                             vhdl::set_standard};
  DeviceSyntax syntax =
      with_module_keys({.kind = {"vhdl"},
                        .description = "A VHDL source file, or a list of them in any order.",
                        .title = "VHDL",
                        .keys = {standard}},
                       "a VHDL device");
  static const std::string rule =
      fmt::format(R"({{"allOf": [{}], "properties": {{"standard": {{"enum": [{}]}}}}}})", syntax.schema_rule,
                  fmt::join(vhdl::standards, ", "));
  syntax.schema_rule = rule;
  return {syntax, vhdl::build_vhdl};
}

}  // namespace taemu::devices
