#include "runtime/driver/batch.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <system_error>

#include <fmt/format.h>

#include "frontend/source/diagnostic.hpp"
#include "model/network/errors.hpp"
#include "model/support/strings.hpp"
#include "runtime/os/ownership.hpp"
#include "runtime/os/program.hpp"

namespace taemu::driver {
namespace {

namespace fs = std::filesystem;

/// The files below a folder. It follows links, and enters each folder once, under the name that comes first.
struct Listing {
  struct File {
    fs::path path;
    bool is_output = false;  // the way to it leads through a folder for taemu's output
  };

  fs::path out;
  std::set<fs::path> entered;
  std::vector<File> files;
  std::error_code error;

  void add(const fs::path& folder, bool is_output) {
    if (!entered.insert(canonical(folder, error)).second || error) return;
    std::set<fs::path> paths;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::end(entry);
         entry.increment(error))
      paths.insert(entry->path());
    for (const fs::path& path : paths) {
      std::error_code ignored;
      if (!is_directory(path, ignored)) {
        files.push_back({path, is_output});
      } else if (!error) {
        add(path, is_output || path.filename() == default_out || equivalent(path, out, ignored));
      }
    }
  }
};

/// True for the test that a campaign wrote for a failing seed. Unlike taemu's other tests, nobody asked for
/// it.
bool is_campaign_test(const fs::path& file) {
  static const std::regex name(R"(-seed\d+\.yaml$)");
  return std::regex_search(file.filename().string(), name) && os::is_unedited(file);
}

std::vector<BatchEntry> entries_in(const fs::path& folder, const fs::path& out, bool for_lint) {
  std::vector<BatchEntry> entries;
  std::vector<BatchEntry> models;
  std::vector<PassedOver> passed_over;
  Listing listing{out};
  listing.add(folder, /*is_output=*/false);
  for (const auto& [file, is_output] : listing.files) {
    if (is_output && is_campaign_test(file)) {
      passed_over.push_back({file, "a campaign wrote it, and it has been neither moved nor edited"});
      continue;
    }
    const std::string extension = lower_case(file.extension().string());
    const BatchEntry entry{file.stem().string(), file};
    if (extension == ".yaml") entries.push_back(entry);
    if (std::error_code ignored; extension.empty() && !exists(file, ignored)) {
      entries.push_back({entry.name, file, fmt::format("the link {} leads nowhere", file.string())});
    }
    if (extension == ".yml") passed_over.push_back({file, "a folder stands for its *.yaml"});
    if (extension == ".xml" || extension == ".xta" || extension == ".ta") models.push_back(entry);
  }
  // A test that taemu wrote for one model must not hide the others.
  if (for_lint && std::ranges::all_of(entries, os::is_unedited, &BatchEntry::path))
    entries.insert(entries.end(), models.begin(), models.end());
  std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.path < b.path; });
  if (listing.error) {
    entries.push_back({folder.string(), folder,
                       fmt::format("cannot read all of {}: {}", folder.string(), listing.error.message())});
  } else if (entries.empty()) {
    entries.push_back(
        {folder.string(), folder,
         fmt::format("the folder {} holds no *.yaml{}", folder.string(), for_lint ? " and no model" : "")});
  }
  entries.front().passed_over = std::move(passed_over);
  return entries;
}

}  // namespace

std::vector<BatchEntry> collect_batch(std::span<const std::string> arguments, const fs::path& out,
                                      bool for_lint) {
  if (arguments.empty())
    throw BadInput(
        Diagnostic{.code = Code::usage, .message = "name a scenario, a model, or a folder of scenarios"});
  std::vector<BatchEntry> batch;
  for (const fs::path path : arguments) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      const std::vector<BatchEntry> found = entries_in(path, out, for_lint);
      batch.insert(batch.end(), found.begin(), found.end());
    } else {
      batch.push_back({path.stem().string(), path});
    }
  }
  const auto is_taken = [&](const PassedOver& left) {
    std::error_code ignored;
    return std::ranges::any_of(
        batch, [&](const BatchEntry& entry) { return equivalent(entry.path, left.file, ignored); });
  };
  for (BatchEntry& entry : batch) std::erase_if(entry.passed_over, is_taken);
  if (for_lint) return batch;
  std::map<std::string, fs::path> owners;
  for (BatchEntry& entry : batch) {
    if (!entry.problem.empty()) continue;
    const auto [owner, fresh] = owners.emplace(entry.name, entry.path);
    if (fresh) continue;
    entry.problem = fmt::format("{} and {} are both named '{}', and a batch needs distinct names",
                                owner->second.string(), entry.path.string(), entry.name);
  }
  return batch;
}

ScenarioReport attempt(std::string_view command, const BatchEntry& entry,
                       const std::function<void(Sources&, ScenarioReport&)>& work) {
  const auto stopped = [&](ExitStatus status, std::string error) {
    return ScenarioReport{.name = entry.name,
                          .file = entry.path.string(),
                          .status = status,
                          .error = std::move(error),
                          .command = command};
  };
  const auto refused = [&](const BadInput& problem) {
    ScenarioReport report = stopped(ExitStatus::bad_input, problem.what());
    report.diagnostics = problem.diagnostics;
    return report;
  };
  Sources sources;
  try {
    if (!entry.problem.empty())
      throw BadInput(Diagnostic{.code = Code::cannot_run, .message = entry.problem});
    ScenarioReport report{.name = entry.name, .file = entry.path.string(), .command = command};
    work(sources, report);
    return report;
  } catch (const BadInput& problem) {
    return refused(problem);
  } catch (const ModelError& problem) {
    return refused(BadInput(diagnose(sources, problem.origin, Code::cannot_run, problem.what())));
  } catch (const std::exception& problem) {
    return stopped(ExitStatus::broken, os::breakage_text(problem));
  }
}

}  // namespace taemu::driver
