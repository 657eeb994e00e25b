#include <map>

#include <fmt/format.h>

#include "model/support/strings.hpp"
#include "runtime/driver/board.hpp"
#include "runtime/driver/board/board_design.hpp"
#include "runtime/driver/load/devices.hpp"
#include "runtime/driver/load/reference.hpp"
#include "runtime/driver/load/runnable.hpp"
#include "runtime/driver/run/run_loaded.hpp"
#include "runtime/hardware/board/host.hpp"
#include "runtime/hardware/board/replay.hpp"
#include "runtime/hardware/board/simulation.hpp"
#include "runtime/os/cache.hpp"
#include "runtime/os/program.hpp"

namespace taemu::driver {
namespace {

class BoardRun {
 public:
  BoardRun(Sources& sources, const BoardRequest& request)
      : sources_(sources), request_(request), hardware_request_{request, {}, false} {}

  void run(ScenarioReport& report) {
    UnwiredScenario unwired = load_model(sources_, request_);
    check_single_run(request_, unwired.scenario);
    if (unwired.scenario.devices.empty()) {
      throw usage_error("this scenario has no devices, so a board has no pins to record",
                        "taemu bitstream writes its tester, whose LEDs show the verdict");
    }
    if (!request_.board.empty()) board_ = hardware::read_board(sources_, request_.board);
    if (request_.program && board_->programmer.empty())
      throw usage_error(fmt::format("the file of the {} has no 'programmer'", board_->name),
                        "openFPGALoader --list-boards has the names");
    const bool makes_bitstream = is_simulated() || request_.program;
    if (!makes_bitstream) connect(request_.port);
    clock_ = makes_bitstream
                 ? hardware::choose_clock(sources_, unwired.scenario, *board_)
                 : hardware::BoardClock{host_->head() ? host_->head()->hertz : unwired.scenario.clock.hertz};
    if (!fit_to_board(sources_, unwired, clock_.hertz)) refuse_tester();

    WiredScenario wired = attach_devices(sources_, std::move(unwired));
    if (is_simulated()) request_.announce("building the devices");
    RunnableScenario& loaded = loaded_.emplace(
        add_references(sources_,
                       is_simulated() ? build_devices(sources_, std::move(wired), request_.stop_rule())
                                      : BuiltScenario{std::move(wired)},
                       request_));
    design_.emplace(sources_, loaded, hardware_request_);
    if (makes_bitstream && !start_board(report)) return;
    if (host_->head() && host_->head() != hardware::Head{clock_.hertz, design_->tester.identity})
      refuse_tester();

    loaded.notes.push_back(
        is_simulated()
            ? fmt::format("this ran on a simulation of the {}'s bitstream, and on no physical board",
                          board_->name)
            : fmt::format("this ran on {}", title()));
    if (!is_simulated() && loaded.settings.wiring.lines.size() > 0)
      loaded.notes.emplace_back(
          "a board cannot see a device drive a line high while another driver holds it low");
    loaded.start_device = [this](DeviceId device, std::uint64_t seed) {
      const std::shared_ptr<const hardware::Record> record = record_of(seed);
      // With no record, the run sees the same request to stop, and ends as interrupted.
      return record ? hardware::replay_record(record, loaded_->network(), loaded_->settings, device, seed)
                    : nullptr;
    };
    run_loaded(sources_, loaded, request_, report);
    if (!report.passed() || !request_.shard) host_->show(report.passed());
  }

  /// The link to a simulated board ends if a device breaks, and that is then the error to tell.
  void rethrow_cause() const {
    if (simulation_) simulation_->rethrow();
  }

 private:
  bool is_simulated() const { return request_.port.empty(); }
  std::string title() const {
    return is_simulated() ? "the simulated board" : "the board at " + one_line(request_.port);
  }

  [[noreturn]] void refuse_tester() const {
    throw usage_error(title() + " holds the tester of another scenario, or of other settings",
                      "program it with --board NAME --program");
  }

  void connect(const std::filesystem::path& port) {
    hardware::Host::Options options{.port = port, .title = title(), .should_stop = request_.stop_rule()};
    // A board sends a word at least every 65,536 cycles, which take a simulation seconds.
    if (is_simulated()) options.patience = std::chrono::minutes(5);
    host_.emplace(std::move(options));
  }

  /// Gives nothing, and fills in the report, if there is no bitstream.
  std::string bitstream(ScenarioReport& report) const {
    // With a host, bitstreams that differ only in the run that they make by themselves do the same.
    const os::CachedFiles cached(hardware::simulation_key(design_->tester, *board_, clock_),
                                 {std::string(hardware::bitstream_file)});
    if (is_simulated() && cached.are_there())
      return os::read_file(cached.path(std::string(hardware::bitstream_file)));
    request_.announce("synthesising");
    BuiltBitstream built = build_bitstream(sources_, *loaded_, *design_, hardware_request_, *board_, clock_);
    if (built.files.empty()) {
      report.hardware = std::move(built.report);
      report.status = ExitStatus::failed;
      return {};
    }
    const os::ScratchFolder scratch;
    os::write_file(scratch.path() / hardware::bitstream_file, built.files.front().text);
    cached.take_from(scratch.path());
    return built.files.front().text;
  }

  bool start_board(ScenarioReport& report) {
    const std::string bytes = bitstream(report);
    if (bytes.empty()) return false;
    request_.announce(is_simulated() ? "building the simulated board" : "programming");
    if (is_simulated()) {
      simulation_.emplace(sources_, hardware::SimulationSetup{design_->tester, *board_, clock_, bytes,
                                                              loaded_->start_device, request_.stop_rule()});
    } else {
      hardware::program(*board_, bytes, request_.stop_rule());
    }
    connect(is_simulated() ? simulation_->port() : std::filesystem::path(request_.port));
    return true;
  }

  /// Each seed runs once. A real device need not do the same again, so its trace and its page come from that
  /// record.
  std::shared_ptr<const hardware::Record> record_of(std::uint64_t seed) {
    if (records_.contains(seed)) return records_.at(seed);
    if (simulation_) simulation_->seed_devices(seed);
    std::optional<hardware::Record> record =
        host_->run(loaded_->settings.ports, design_->cycles(), design_->tester.first_draws(seed), seed);
    return records_[seed] = record ? std::make_shared<hardware::Record>(std::move(*record)) : nullptr;
  }

  Sources& sources_;
  const BoardRequest& request_;
  HardwareRequest hardware_request_;
  std::optional<hardware::Board> board_;
  hardware::BoardClock clock_;
  std::optional<RunnableScenario> loaded_;
  std::optional<BoardDesign> design_;
  std::optional<hardware::Simulation> simulation_;
  std::optional<hardware::Host> host_;
  std::map<std::uint64_t, std::shared_ptr<const hardware::Record>> records_;
};

}  // namespace

ScenarioReport run_on_board(BoardRequest request) {
  request.board_options = request.port.empty() ? " --simulate" + shell_option("board", request.board)
                                               : shell_option("port", request.port);
  ScenarioReport outcome = attempt("run", request.entry, [&](Sources& sources, ScenarioReport& report) {
    BoardRun board(sources, request);
    try {
      board.run(report);
    } catch (const os::ToolFailure&) {
      board.rethrow_cause();
      throw;
    }
  });
  outcome.shard = request.shard;
  return outcome;
}

}  // namespace taemu::driver
