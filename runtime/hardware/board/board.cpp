#include "runtime/hardware/board/board.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include <fmt/format.h>

#include "frontend/scenario/keys.hpp"
#include "frontend/scenario/node_reader.hpp"
#include "model/support/strings.hpp"

namespace taemu::hardware {

extern const std::string_view icebreaker_yaml_text;
extern const std::string_view icestick_yaml_text;

namespace {

// The open tools use all of the die that a 4K device shares with the 8K.
constexpr std::array fpgas{Fpga{"lp1k", 1280, 16}, Fpga{"hx1k", 1280, 16}, Fpga{"lp4k", 7680, 32},
                           Fpga{"hx4k", 7680, 32}, Fpga{"lp8k", 7680, 32}, Fpga{"hx8k", 7680, 32},
                           Fpga{"up5k", 5280, 30}, Fpga{"u4k", 3520, 20}};

class BoardReader {
 public:
  explicit BoardReader(Sources& sources) : reader_(sources, no_keys_, {}) {}

  Board read(const YamlNode& top, std::string name) && {
    board_.name = std::move(name);
    check(top, "a board", {"device", "package", "clock", "uart", "leds", "header"}, {"programmer"});
    std::vector<std::string_view> devices;
    for (const Fpga& fpga : fpgas) devices.push_back(fpga.name);
    board_.fpga = fpgas.at(choice(*child(top, "device"), devices));
    board_.package = word(*child(top, "package"));
    if (const YamlNode* programmer = child(top, "programmer")) board_.programmer = word(*programmer).text;

    const YamlNode& clock = check(*child(top, "clock"), "'clock'", {"pin", "frequency"}, {"pll"});
    board_.clock = pin(*child(clock, "pin"));
    board_.hertz = reader_.parsed(*child(clock, "frequency"), parse_hertz);
    if (const YamlNode* pll = child(clock, "pll"))
      board_.pll = static_cast<Pll>(choice(*pll, {"none", "core", "pad"}));

    const YamlNode& uart = check(*child(top, "uart"), "'uart'", {"in", "out"}, {});
    board_.uart_in = pin(*child(uart, "in"));
    board_.uart_out = pin(*child(uart, "out"));

    const YamlNode& leds = check(*child(top, "leds"), "'leds'", {"passed", "failed"}, {"running", "active"});
    board_.led_passed = pin(*child(leds, "passed"));
    board_.led_failed = pin(*child(leds, "failed"));
    if (const YamlNode* running = child(leds, "running")) board_.led_running = pin(*running);
    if (const YamlNode* active = child(leds, "active"))
      board_.leds_are_low = choice(*active, {"high", "low"}) == 1;

    reader_.check_map(*child(top, "header"));
    for (const YamlNode& entry : child(top, "header")->children)
      board_.header.push_back({one_line(entry.key), pin(entry)});
    return std::move(board_);
  }

 private:
  const YamlNode& check(const YamlNode& map, std::string_view owner, const std::vector<std::string>& required,
                        std::vector<std::string> known) const {
    reader_.check_map(map);
    known.insert(known.begin(), required.begin(), required.end());
    for (const YamlNode& entry : map.children) {
      if (std::ranges::count(known, entry.key) > 0) continue;
      const std::string advice = suggestion(entry.key, known);
      reader_.fail(entry.key_origin, Code::unknown_key, fmt::format("{} has no key '{}'", owner, entry.key),
                   advice.empty() ? "its keys are " + joined(known) : advice);
    }
    for (const std::string& key : required) {
      if (child(map, key) == nullptr)
        reader_.fail(map.origin, Code::bad_value, fmt::format("{} needs '{}'", owner, key),
                     "docs/board.md has an example");
    }
    return map;
  }

  std::size_t choice(const YamlNode& node, const std::vector<std::string_view>& choices) const {
    return reader_.checked(node, [&](const Snippet& value) { return parse_choice(value.text, choices); });
  }

  /// A value that goes into constraints and onto command lines.
  Snippet word(const YamlNode& node) const {
    return reader_.checked(node, [](const Snippet& value) {
      static const std::regex plain(R"([A-Za-z0-9][\w-]{0,63})");
      if (!std::regex_match(value.text, plain))
        throw BadValue("must be letters and digits, not '" + value.text + "'");
      return value;
    });
  }

  Snippet pin(const YamlNode& node) {
    Snippet found = word(node);
    std::ranges::transform(found.text, found.text.begin(),
                           [](unsigned char letter) { return std::toupper(letter); });
    if (std::ranges::count(board_.pins, found.text, &Snippet::text) > 0)
      reader_.fail(found.origin, Code::bad_value, fmt::format("pin {} is used twice", found.text),
                   "give each a pin of its own");
    return board_.pins.emplace_back(found);
  }

  const KeyTable no_keys_{{}};
  NodeReader reader_;
  Board board_;
};

}  // namespace

Board read_board(Sources& sources, const std::string& name) {
  const std::array shipped{std::pair("iCEBreaker", icebreaker_yaml_text),
                           std::pair("iCEstick", icestick_yaml_text)};
  for (const auto& [title, text] : shipped) {
    if (lower_case(title) == lower_case(name))
      return BoardReader(sources).read(parse_yaml(sources, sources.add(lower_case(title), std::string(text))),
                                       title);
  }
  if (!is_scenario_file(name)) {
    throw BadInput(Diagnostic{.code = Code::usage,
                              .message = fmt::format("there is no board '{}'", name),
                              .advice = "give icebreaker, icestick, or a .yaml file that describes yours"});
  }
  return BoardReader(sources).read(parse_yaml(sources, sources.read(name)),
                                   one_line(std::filesystem::path(name).stem().string()));
}

}  // namespace taemu::hardware
