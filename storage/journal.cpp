#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

#include <afterimage/journal.hpp>

#include "journal_file.hpp"
#include "server_name.hpp"
#include "tap.hpp"

namespace afterimage {
namespace {

/// About three minutes of 400 actors.
constexpr std::size_t max_queued_bytes = std::size_t{64} << 20;

/// Sections and names are left out: the recorder holds those anyway, under its own limits.
std::size_t memory_of(const Instalment& instalment) {
  std::size_t bytes = sizeof instalment + std::span{instalment.changes}.size_bytes();
  for (const auto& [index, actor] : instalment.actors) {
    bytes += sizeof actor + actor.skin.size() + actor.skin_signature.size();
  }
  for (const Segment& segment : instalment.segments) {
    bytes += segment.memory();
  }
  return bytes;
}

}  // namespace

/// Where the feed's thread and the journal's meet. Neither holds the lock while it works.
class Journal::Scribe final : public Tap {
 public:
  void take(Instalment instalment) override {
    const std::scoped_lock lock{mutex_};
    if (!failure_ && work_.bytes > max_queued_bytes) {
      failure_ = Error{Errc::limit, "the disk fell too far behind the recording"};
    }
    if (!failure_ && !work_.abandoned) {
      work_.bytes += memory_of(instalment);
      work_.instalments.push_back(std::move(instalment));
      wake_.notify_one();
    }
  }

  void end(Result<Replay> outcome) override {
    const std::scoped_lock lock{mutex_};
    work_.outcome = std::move(outcome);
    wake_.notify_one();
  }

  bool full() const override {
    const std::scoped_lock lock{mutex_};
    return full_;
  }

  std::optional<std::string> warning() override {
    const std::scoped_lock lock{mutex_};
    if (!failure_ || std::exchange(warned_, true)) {
      return std::nullopt;
    }
    return "the journal has ended, so a crash would lose all from here on: " + failure_->message;
  }

  void abandon() {
    const std::scoped_lock lock{mutex_};
    work_.abandoned = true;
    wake_.notify_one();
  }

  Result<std::optional<Tick>> synced() const {
    const std::scoped_lock lock{mutex_};
    if (failure_) {
      return fail(*failure_);
    }
    return synced_;
  }

  /// The whole life of the journal's thread.
  Result<Receipt> run(JournalFile& file, const std::string& server) {
    for (bool sound = true;;) {
      const Work work = await_work();
      if (work.outcome && !*work.outcome) {
        return file.remove().and_then([&] { return Result<Receipt>{fail(work.outcome->error())}; });
      }
      sound = sound && (work.instalments.empty() || append(work.instalments, file));
      if (work.outcome) {
        return file.finish(with_server(**work.outcome, server));
      }
      if (work.abandoned) {
        return fail(Errc::invalid, "the journal was abandoned");
      }
    }
  }

 private:
  struct Work {
    std::vector<Instalment> instalments;
    std::size_t bytes = 0;
    std::optional<Result<Replay>> outcome;
    bool abandoned = false;
  };

  Work await_work() {
    std::unique_lock lock{mutex_};
    wake_.wait(lock,
               [&] { return !work_.instalments.empty() || work_.outcome || work_.abandoned; });
    return std::exchange(work_, {.abandoned = work_.abandoned});
  }

  bool append(std::span<const Instalment> instalments, JournalFile& file) {
    const Result<> appended = file.append(instalments);
    const std::scoped_lock lock{mutex_};
    full_ = file.full();
    if (appended) {
      synced_ = instalments.back().scenes.back().last;
    } else {
      failure_ = appended.error();
    }
    return appended.has_value();
  }

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  Work work_;
  std::optional<Tick> synced_;
  std::optional<Error> failure_;
  bool warned_ = false;
  bool full_ = false;
};

Result<Journal> Journal::start(Recorder& recorder, std::filesystem::path path, Key key) {
  return start(recorder, std::move(path), key, {});
}

Result<Journal> Journal::start(Recorder& recorder, std::filesystem::path path, Key key,
                               std::string server) {
  Journal journal;
  journal.scribe_ = std::make_shared<Scribe>();
  return Tap::attach(recorder, journal.scribe_).map([&](Tapped&& tapped) {
    journal.stop_recorder_ = std::move(tapped.stop);
    if (tapped.header.server.empty()) {
      tapped.header.server = std::move(server);
    }
    journal.outcome_ = std::async(std::launch::async,
                                  [scribe = journal.scribe_, tapped = std::move(tapped),
                                   path = std::move(path), secret = Bytes{key.begin(), key.end()}] {
                                    JournalFile file{path, secret, tapped};
                                    return scribe->run(file, tapped.header.server);
                                  });
    return std::move(journal);
  });
}

Journal& Journal::operator=(Journal&& other) noexcept {
  Journal old{std::move(other)};
  std::swap(scribe_, old.scribe_);
  std::swap(stop_recorder_, old.stop_recorder_);
  std::swap(outcome_, old.outcome_);
  return *this;
}

Journal::~Journal() {
  if (outcome_.valid()) {
    scribe_->abandon();
  }
}

Result<std::optional<Tick>> Journal::synced() const {
  if (!scribe_) {
    return fail(Errc::invalid, "the journal was moved from");
  }
  return scribe_->synced();
}

std::future<Result<Receipt>> Journal::stop() {
  if (!outcome_.valid()) {
    std::promise<Result<Receipt>> refusal;
    refusal.set_value(fail(Errc::invalid, "the journal was already stopped"));
    return refusal.get_future();
  }
  // Both are taken out first, since one of the recorder's warnings may destroy this journal.
  std::future<Result<Receipt>> outcome = std::move(outcome_);
  std::exchange(stop_recorder_, {})();
  return outcome;
}

}  // namespace afterimage
