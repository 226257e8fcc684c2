#include "api/archivist.hpp"

#include <algorithm>
#include <utility>

#include "api/values.hpp"
#include "viewing/viewer.hpp"

namespace afterimage::api {
namespace {

constexpr std::size_t max_entries = 1000;
constexpr std::size_t part_size = std::size_t{1} << 20;

template <class T>
std::optional<T> given(bool is_given, T value) {
  return is_given ? std::optional{std::move(value)} : std::nullopt;
}

Result<Search> search_of(const plugin::Search& asked, const viewing::Programme& programme) {
  if (asked.limit() > max_entries) {
    return fail(Errc::limit, "a search gives up to 1000 entries");
  }
  Search search;
  if (asked.has_seen_by()) {
    const Result<Uuid> uuid = read_uuid(asked.seen_by());
    if (!uuid) {
      return fail(uuid.error());
    }
    const viewing::Viewer* viewer = programme.viewer(*uuid);
    search = programme.search_as(viewer ? viewer->patron() : viewing::Patron{*uuid});
  }
  const auto time = [](std::int64_t since_1970) { return UtcTime{UtcTime::duration{since_1970}}; };
  search.id = given(asked.has_id(), asked.id());
  search.player = given(asked.has_player(), asked.player());
  search.kind = given(asked.has_kind(), asked.kind());
  search.label = given(asked.has_label(), asked.label());
  search.server = given(asked.has_server(), asked.server());
  search.since = given(asked.has_since(), time(asked.since()));
  search.until = given(asked.has_until(), time(asked.until()));
  search.world = given(asked.has_world(), read_world(asked.world()));
  search.place =
      given(asked.has_from(),
            Search::Box{read(asked.from()), read(asked.has_to() ? asked.to() : asked.from())});
  search.limit = asked.limit();
  return search;
}

void describe(const Entry& entry, plugin::Entry& out) {
  out.set_id(entry.id);
  out.set_server(write_text(entry.server));
  out.set_label(write_text(entry.label));
  out.set_kind(write_text(entry.kind));
  out.set_started(entry.started.time_since_epoch().count());
  out.set_ticks(entry.ticks);
  out.set_tick_rate(static_cast<std::uint32_t>(entry.tick_rate));
  for (const Entry::Player& player : entry.players) {
    plugin::Entry::Player& one = *out.add_players();
    one.set_uuid(player.uuid.to_string());
    one.set_name(write_text(player.name));
  }
  out.set_size(entry.size);
  out.set_digest(entry.digest);
  out.set_captured(entry.captured);
  out.set_interrupted(entry.interrupted);
  out.set_pinned(entry.pinned);
  out.set_shared(entry.shared);
}

}  // namespace

void Archivist::list(const plugin::Search& search, const Answer& answer) {
  const Result<Search> wanted = search_of(search, *programme_);
  if (!wanted) {
    answer(Refusal{wanted.error()});
    return;
  }
  errands_->await(store_->find(*wanted), [answer](const Result<std::vector<Entry>>& found) {
    if (!found) {
      answer(Refusal{found.error()});
      return;
    }
    plugin::Response response;
    plugin::Entries& entries = *response.mutable_entries();
    for (const Entry& entry : *found) {
      describe(entry, *entries.add_entries());
    }
    answer(std::move(response));
  });
}

void Archivist::fetch(std::string id, const Answer& answer) {
  fetches_.push_back({std::move(id), answer});
  tick();
}

void Archivist::import_file(const Outcome<std::shared_ptr<Parcel>>& file, const Answer& answer) {
  if (!file) {
    answer(file.error());
    return;
  }
  errands_->await(store_->save_bytes([parcel = *file] { return parcel->open(); }),
                  [answer](const Result<Receipt>& receipt) { answer(outcome_of(receipt)); });
}

void Archivist::pin(const plugin::Flag& flag, const Answer& answer) {
  await(store_->pin(flag.id(), flag.on()), answer);
}

void Archivist::share(const plugin::Flag& flag, const Answer& answer) {
  await(store_->share(flag.id(), flag.on()), answer);
}

void Archivist::remove(const std::string& id, const Answer& answer) {
  // The store calls a pinned recording invalid, as it does a missing one.
  const auto removed = std::make_shared<Store::Future<>>(store_->remove(id));
  errands_->await(store_->find({.id = id}),
                  [errands = errands_, removed, answer](const auto& left) {
                    const bool is_there = left && !left->empty();
                    errands->await(std::move(*removed), [answer, is_there](const Result<>& done) {
                      answer(is_there ? outcome_of(done) : done.map_error(as_missing));
                    });
                  });
}

void Archivist::await(Store::Future<> change, const Answer& answer) {
  errands_->await(std::move(change),
                  [answer](const Result<>& done) { answer(done.map_error(as_missing)); });
}

void Archivist::tick() {
  while (!fetches_.empty() && advance(fetches_.front())) {
    fetches_.pop_front();
  }
}

bool Archivist::advance(Fetch& fetch) {
  if (!fetch.file) {
    if (!fetch.reading.valid()) {
      fetch.reading = store_->fetch_bytes(fetch.id);
    }
    if (fetch.reading.wait_for(std::chrono::seconds{0}) != std::future_status::ready) {
      return false;
    }
    Result<Exported> exported = fetch.reading.get();
    if (!exported) {
      fetch.answer(as_missing(exported.error()));
      return true;
    }
    for (const std::string& warning : exported->warnings) {
      link_->warn(fetch.id + ": " + warning);
    }
    fetch.file = std::move(exported->bytes);
  }

  const std::string_view file = as_text(*fetch.file);
  // A reader that keeps up must not keep the loop here.
  for (int parts = 0; parts < 4 && link_->has_room(); ++parts) {
    const std::string_view part = file.substr(fetch.sent, part_size);
    fetch.sent += part.size();
    const bool is_last = fetch.sent == file.size();
    plugin::Response response;
    *(is_last ? response.mutable_file() : response.mutable_part()) = part;
    fetch.answer(std::move(response));
    if (is_last) {
      return true;
    }
  }
  return false;
}

}  // namespace afterimage::api
