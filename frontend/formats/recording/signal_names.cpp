#include "frontend/formats/recording/signal_names.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "frontend/formats/recording/text.hpp"

namespace taemu::recording {
namespace {

/// A name that ends in `[3]` or `[7:0]`, in its parts.
struct IndexedName {
  std::string_view base;
  BitRange range;
  bool has_colon = false;
};

std::optional<IndexedName> split_index(std::string_view name) {
  const std::size_t open = name.rfind('[');
  if (!name.ends_with(']') || open == std::string_view::npos || open == 0) return std::nullopt;
  std::string_view inside = name.substr(open + 1, name.size() - open - 2);
  const bool has_colon = inside.find(':') != std::string_view::npos;
  const auto left = integer_of<std::int32_t>(take_until(inside, ':'));
  const auto right = has_colon ? integer_of<std::int32_t>(trimmed(inside)) : left;
  if (!left || !right) return std::nullopt;
  return IndexedName{name.substr(0, name.find_last_not_of(' ', open - 1) + 1), {*left, *right}, has_colon};
}

bool path_ends_with(std::string_view path, std::string_view name) {
  return path.ends_with(name) && (path.size() == name.size() || path[path.size() - name.size() - 1] == '.');
}

/// The declarations that share a path.
using Pieces = std::vector<const DeclaredSignal*>;

/// One thing that a name may mean.
struct Meaning {
  std::string path;
  std::vector<SourceBit> bits;
  std::string problem;  // why it cannot be a pin, as words that follow its name
  std::string advice;
};

Meaning select_bits(std::string path, const Pieces& pieces, BitRange range) {
  Meaning meaning{std::move(path)};
  if (range.width() > max_signal_bits) {
    meaning.problem = fmt::format("has {} bits, and the limit is {}", range.width(), max_signal_bits);
    meaning.advice = "name a part of it, as in bus[31:0]";
    return meaning;
  }
  for (std::int64_t i = 0; i < range.width(); ++i) {
    const std::int64_t index = range.left > range.right ? range.right + i : range.right - i;
    std::optional<SourceBit> found;
    for (const DeclaredSignal* piece : pieces) {
      const BitRange own = piece->range.value_or(BitRange{piece->width - 1, 0});
      if (!own.holds(index)) continue;
      const SourceBit bit{piece->source, static_cast<std::int32_t>(std::abs(index - own.right))};
      if (found && *found != bit) {
        meaning.problem = "is the name of several signals";
        meaning.advice = "give them different names, and record again";
        return meaning;
      }
      found = bit;
    }
    if (!found) {
      meaning.problem = fmt::format("has no bit {}", index);
      meaning.advice = "name only bits that were recorded";
      return meaning;
    }
    meaning.bits.push_back(*found);
  }
  return meaning;
}

/// Resolves the declarations of one path to its bits. `range` is the part that the name asks for; none for
/// the whole.
Meaning meaning_of(std::string path, const Pieces& pieces, std::optional<BitRange> range) {
  for (const DeclaredSignal* piece : pieces) {
    if (!piece->unfit.empty())
      return {path, {}, fmt::format("is {}", piece->unfit), "a pin must be a bit or a vector of bits"};
    if (range && !piece->range)
      return {path, {}, "is part of an array with several dimensions", "name the whole array"};
  }
  if (range) return select_bits(std::move(path), pieces, *range);

  const BitRange first = pieces[0]->range.value_or(BitRange{pieces[0]->width - 1, 0});
  BitRange all{first.left, first.left};
  for (const DeclaredSignal* piece : pieces) {
    const BitRange own = piece->range.value_or(BitRange{piece->width - 1, 0});
    all = {std::max({all.left, own.left, own.right}), std::min({all.right, own.left, own.right})};
  }
  if (all.width() == first.width()) return select_bits(std::move(path), pieces, first);
  if (first.left == all.left) return select_bits(std::move(path), pieces, all);
  // Rising indices may be a vector `0 to 7`, or a vector `7 downto 0` that was listed from its end.
  std::string advice = fmt::format("write {0}[{1}:{2}] or {0}[{2}:{1}], with the most significant bit first",
                                   path, all.left, all.right);
  return {std::move(path), {}, "was recorded in pieces whose order is not clear", std::move(advice)};
}

std::map<std::string_view, Pieces> pieces_named(std::span<const DeclaredSignal> declared,
                                                std::string_view name) {
  std::map<std::string_view, Pieces> found;
  for (const DeclaredSignal& signal : declared) {
    if (path_ends_with(signal.path, name)) found[signal.path].push_back(&signal);
  }
  return found;
}

std::vector<Meaning> meanings_of(std::span<const DeclaredSignal> declared, const std::string& name) {
  std::vector<Meaning> meanings;
  for (const auto& [path, pieces] : pieces_named(declared, name))
    meanings.push_back(meaning_of(std::string(path), pieces, std::nullopt));
  if (const std::optional<IndexedName> indexed = split_index(name)) {
    for (const auto& [path, pieces] : pieces_named(declared, indexed->base))
      meanings.push_back(
          meaning_of(std::string(path) + name.substr(indexed->base.size()), pieces, indexed->range));
  }
  const auto exact = std::find_if(meanings.begin(), meanings.end(),
                                  [&](const Meaning& meaning) { return meaning.path == name; });
  if (exact != meanings.end()) return {*exact};
  return meanings;
}

/// The first few names, and how many more there are.
std::string listed(std::span<const std::string> names) {
  const std::size_t count = std::min<std::size_t>(names.size(), 8);
  std::vector<std::string> parts(count);
  std::transform(names.begin(), names.begin() + std::ssize(parts), parts.begin(), shown);
  const std::string rest = count < names.size() ? fmt::format(" and {} more", names.size() - count) : "";
  return fmt::format("{}{}", fmt::join(parts, ", "), rest);
}

std::string advice_for_missing(std::span<const DeclaredSignal> declared, std::string_view name) {
  if (declared.empty()) return "it has no signals at all";
  if (const std::optional<IndexedName> indexed = split_index(name)) name = indexed->base;
  const std::string_view leaf = name.substr(name.rfind('.') + 1);
  std::vector<std::string> leaves;
  for (const DeclaredSignal& signal : declared)
    leaves.push_back(signal.path.substr(signal.path.rfind('.') + 1));
  const bool leaf_exists = std::find(leaves.begin(), leaves.end(), leaf) != leaves.end();
  const std::string close = leaf_exists ? std::string(leaf) : nearest(leaf, leaves);

  std::vector<std::string> paths;
  for (std::size_t i = 0; i < declared.size(); ++i) {
    const bool repeats = !paths.empty() && paths.back() == declared[i].path;
    if (!repeats && (close.empty() || leaves[i] == close)) paths.push_back(declared[i].path);
  }
  return close.empty() ? "it has " + listed(paths) : fmt::format("did you mean {}?", listed(paths));
}

std::vector<SourceBit> find_signal(const Request& request, std::span<const DeclaredSignal> declared,
                                   const WantedSignal& wanted) {
  const auto refusal = [&](Code code, std::string message, std::string advice) {
    return BadInput(diagnose(request.sources, wanted.origin, code, std::move(message), std::move(advice)));
  };
  const std::string file = request.file.path.string();
  std::string name(trimmed(wanted.name));
  std::erase(name, '\\');
  const auto is_preferred = [&](const DeclaredSignal& signal) { return signal.path == wanted.preferred; };
  if (std::any_of(declared.begin(), declared.end(), is_preferred)) name = wanted.preferred;
  std::vector<Meaning> meanings = meanings_of(declared, name);
  for (const std::string& other : wanted.other_names) {
    if (meanings.empty()) meanings = meanings_of(declared, other);
  }
  if (meanings.empty()) {
    throw refusal(Code::unknown_name, fmt::format("{} has no signal '{}'", file, wanted.name),
                  advice_for_missing(declared, name));
  }

  const Meaning& meaning = meanings.front();
  const auto is_alias = [&](const Meaning& other) {
    return other.bits == meaning.bits && other.problem == meaning.problem;
  };
  if (!std::all_of(meanings.begin(), meanings.end(), is_alias)) {
    std::vector<std::string> paths(meanings.size());
    std::transform(meanings.begin(), meanings.end(), paths.begin(), std::mem_fn(&Meaning::path));
    throw refusal(Code::bad_recording, fmt::format("'{}' names several signals in {}", wanted.name, file),
                  "add enough of its scope to choose among " + listed(paths));
  }
  if (!meaning.problem.empty()) {
    throw refusal(Code::bad_recording, fmt::format("{} in {} {}", shown(meaning.path), file, meaning.problem),
                  meaning.advice);
  }
  if (wanted.is_signed && std::ssize(meaning.bits) < wanted.width) {
    throw refusal(Code::bad_recording,
                  fmt::format("{} in {} has only {} of the {} bits of this signed port", shown(meaning.path),
                              file, meaning.bits.size(), wanted.width),
                  "the file does not say whether its top bit is a sign; give the variable a range that fits "
                  "the signal, such as int[0,255] or int[-128,127] for 8 bits");
  }
  return meaning.bits;
}

}  // namespace

DeclaredSignal declare_signal(std::string path, std::int32_t source, std::int32_t width) {
  std::erase(path, '\\');
  DeclaredSignal signal{.source = source, .width = width, .range = BitRange{width - 1, 0}};
  std::optional<IndexedName> indexed = split_index(path);
  if (indexed && indexed->range.width() == width) {
    signal.range = indexed->range;
    path.resize(indexed->base.size());
  } else {
    for (; indexed && indexed->has_colon; indexed = split_index(path)) {
      signal.range.reset();
      path.resize(indexed->base.size());
    }
  }
  signal.path = std::move(path);
  return signal;
}

std::vector<std::vector<SourceBit>> find_signals(const Request& request,
                                                 std::span<const DeclaredSignal> declared) {
  std::vector<std::vector<SourceBit>> found;
  std::vector<Diagnostic> errors;
  for (const WantedSignal& wanted : request.wanted) {
    try {
      found.push_back(find_signal(request, declared, wanted));
    } catch (const BadInput& refusal) {
      errors.push_back(refusal.diagnostics.front());
    }
  }
  if (!errors.empty()) throw BadInput(std::move(errors));
  return found;
}

}  // namespace taemu::recording
