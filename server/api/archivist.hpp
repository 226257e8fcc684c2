#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include <afterimage/store.hpp>

#include "api/backstage.hpp"
#include "api/link.hpp"
#include "api/upload.hpp"

namespace afterimage::api {

/// Answers one plugin's requests to the catalog.
class Archivist {
 public:
  Archivist(Backstage& backstage, Link& link)
      : store_{backstage.venue.store},
        programme_{&backstage.venue.programme},
        errands_{&backstage.errands},
        link_{&link} {}

  void list(const plugin::Search& search, const Answer& answer);
  void fetch(std::string id, const Answer& answer);
  void import_file(const Outcome<std::shared_ptr<Parcel>>& file, const Answer& answer);
  void pin(const plugin::Flag& flag, const Answer& answer);
  void share(const plugin::Flag& flag, const Answer& answer);
  void remove(const std::string& id, const Answer& answer);

  /// Sends as much of the fetched files as the link has room for.
  void tick();

 private:
  /// Only the first in line is read from the catalog, so that one file is in memory at a time.
  struct Fetch {
    std::string id;
    Answer answer;
    Store::Future<Exported> reading;
    std::optional<Bytes> file;
    std::size_t sent = 0;
  };

  /// Whether it is done.
  bool advance(Fetch& fetch);
  void await(Store::Future<> change, const Answer& answer);

  Store* store_;
  const viewing::Programme* programme_;
  Errands* errands_;
  Link* link_;
  std::deque<Fetch> fetches_;
};

}  // namespace afterimage::api
