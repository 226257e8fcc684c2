#include "adapter_text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include "limits.hpp"
#include "toml_depth.hpp"

namespace afterimage {
namespace {

/// Takes the value of the key that it is told the dotted name of.
using Reader = std::function<Result<>(const toml::node& node, const std::string& key)>;

auto fail_at(const toml::source_region& where, std::string_view message) {
  return fail(Errc::invalid, fmt::format("line {}: {}", where.begin.line, message));
}

auto must_be(const toml::node& node, std::string_view key, std::string_view what) {
  return fail_at(node.source(), fmt::format("{} must be {}", key, what));
}

Reader table_of(std::map<std::string_view, Reader> readers) {
  return [readers = std::move(readers)](const toml::node& node,
                                        const std::string& key) -> Result<> {
    if (!node.is_table()) {
      return must_be(node, key, fmt::format("a section: [{}]", key));
    }
    for (const auto& [name, value] : *node.as_table()) {
      const std::string inner = fmt::format("{}{}{}", key, key.empty() ? "" : ".", name.str());
      const auto reader = readers.find(name.str());
      if (reader == readers.end()) {
        return fail_at(name.source(), fmt::format("unknown key {} (the keys here are {})", inner,
                                                  fmt::join(std::views::keys(readers), ", ")));
      }
      if (Result<> read = reader->second(value, inner); !read) {
        return read;
      }
    }
    return {};
  };
}

template <class T>
Reader list_of(std::vector<T>& items, Reader (*item)(T&)) {
  return [&items, item](const toml::node& node, const std::string& key) -> Result<> {
    if (!node.is_array()) {
      return must_be(node, key, "a list in square brackets");
    }
    for (const toml::node& element : *node.as_array()) {
      if (Result<> read = item(items.emplace_back())(element, key); !read) {
        return read;
      }
    }
    return {};
  };
}

Reader word(std::string& target) {
  return [&target](const toml::node& node, const std::string& key) {
    target = node.value_exact<std::string>().value_or("");
    const bool is_word = !target.empty() && target.front() != ' ' && target.back() != ' ';
    return is_word ? Result<>{}
                   : must_be(node, key, "named in quotes, with no space at either end");
  };
}

/// Without its quotes, 1.10 would be read as 1.1.
Reader version(GameVersion& target) {
  return [&target](const toml::node& node, const std::string& key) {
    const auto parsed = parse_game_version(node.value_exact<std::string>().value_or(""));
    target = parsed.value_or(GameVersion{});
    return parsed ? Result<>{} : must_be(node, key, R"(a version in quotes, such as "1.4")");
  };
}

Reader tolerance(double& target) {
  return [&target](const toml::node& node, const std::string& key) {
    target = node.value<double>().value_or(-1);
    return std::isfinite(target) && target >= 0 ? Result<>{}
                                                : must_be(node, key, "a number, and not negative");
  };
}

Reader parameter(Adapter::Parameter& target) {
  return [&target](const toml::node& node, const std::string& key) {
    const Reader read =
        node.is_table()
            ? table_of({{"name", word(target.name)}, {"tolerance", tolerance(target.tolerance)}})
            : word(target.name);
    return read(node, key).and_then([&] {
      return check_track(target.name, {})
                 ? Result<>{}
                 : must_be(node, key, "named with 1 to 64 of a-z, 0-9 and _.:/-");
    });
  };
}

/// Of two with one name, only the first's tolerance would count.
Reader parameters(std::vector<Adapter::Parameter>& target) {
  return [&target](const toml::node& node, const std::string& key) {
    return list_of(target, parameter)(node, key).and_then([&]() -> Result<> {
      std::set<std::string_view> names;
      for (const Adapter::Parameter& listed : target) {
        if (!names.insert(listed.name).second) {
          return fail_at(node.source(), fmt::format("{} has {} twice", key, listed.name));
        }
      }
      return {};
    });
  };
}

Result<AdapterFile> read_adapter(const toml::table& table) {
  AdapterFile file;
  Adapter& adapter = file.adapter;
  const auto clock = [&](const toml::node& node, const std::string& key) {
    return parameter(adapter.clock.emplace(Adapter::Parameter{}))(node, key);
  };
  const Reader read =
      table_of({{"game", word(file.game)},
                {"from", version(file.from)},
                {"to", version(file.to)},
                {"hide", table_of({{"kinds", list_of(adapter.hidden, word)},
                                   {"if_invisible", list_of(adapter.hidden_if_invisible, word)}})},
                {"record", table_of({{"clock", clock},
                                     {"match", parameters(adapter.match)},
                                     {"team", parameters(adapter.team)},
                                     {"actor", parameters(adapter.actor)}})}});
  return read(table, "").and_then([&]() -> Result<AdapterFile> {
    if (file.game.empty()) {
      return fail(Errc::invalid, R"(it must name its game, as game = "NAME" on its first line)");
    }
    if (!file.covers(file.from)) {
      return must_be(*table["to"].node(), "to", "no earlier than from");
    }
    if (adapter.clock &&
        std::ranges::count(adapter.match, tracks::clock, &Adapter::Parameter::name) > 0) {
      return fail_at(table["record"]["match"].node()->source(),
                     "record.match cannot have clock, the name that record.clock is kept under");
    }
    return std::move(file);
  });
}

}  // namespace

std::optional<GameVersion> parse_game_version(std::string_view text) {
  GameVersion numbers;
  const char* const end = text.data() + text.size();
  for (const char* next = text.data();;) {
    const auto [rest, error] = std::from_chars(next, end, numbers.emplace_back());
    if (error != std::errc{} || (rest != end && *rest != '.')) {
      return std::nullopt;
    }
    if (rest == end) {
      return numbers;
    }
    next = rest + 1;
  }
}

bool AdapterFile::covers(GameVersion version) const {
  version.resize(std::max({version.size(), from.size(), to.size()}));
  const bool is_late_enough = version >= from;
  version.resize(to.size());
  return is_late_enough && version <= to;
}

Result<AdapterFile> parse_adapter(std::string_view text) {
  try {
    return check_toml_depth(text).and_then([&] { return read_adapter(toml::parse(text)); });
  } catch (const toml::parse_error& error) {
    return fail_at(error.source(), error.description());
  }
}

}  // namespace afterimage
