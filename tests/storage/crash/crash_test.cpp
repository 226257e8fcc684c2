#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <map>
#include <random>
#include <set>
#include <sstream>
#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <afterimage/store.hpp>

#include "faults.hpp"
#include "storage/files.hpp"
#include "support/folder.hpp"
#include "victim.hpp"

namespace afterimage::testing {
namespace {

namespace fs = std::filesystem;

/// One run of the victim.
class Victim {
 public:
  explicit Victim(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), AFTERIMAGE_VICTIM);
    std::vector<char*> argv(arguments.size() + 1);
    std::ranges::transform(arguments, argv.begin(), [](std::string& word) { return word.data(); });

    std::array<int, 2> ends{};
    REQUIRE(::pipe2(ends.data(), O_CLOEXEC) == 0);
    pipe_.emplace(ends[0]);
    const Descriptor its_end{ends[1]};
    posix_spawn_file_actions_t actions{};
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, its_end.get(), STDOUT_FILENO);
    const int error = ::posix_spawn(&pid_, argv[0], &actions, nullptr, argv.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    REQUIRE(error == 0);
  }

  Victim(const Victim&) = delete;
  Victim& operator=(const Victim&) = delete;
  ~Victim() {
    if (pid_ != 0) {
      ::kill(pid_, SIGKILL);
      ::waitpid(pid_, nullptr, 0);
    }
  }

  void await(std::string_view words) {
    while (told_.find(words) == std::string::npos) {
      REQUIRE(listen());
    }
  }

  // Each of these gives all that it told.

  std::string kill() {
    ::kill(pid_, SIGKILL);
    const int status = end();
    REQUIRE((WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
    return told_;
  }

  std::string finish() {
    REQUIRE(end() == 0);
    return told_;
  }

 private:
  bool listen() {
    std::array<char, 4096> bytes{};
    const ssize_t size = ::read(pipe_->get(), bytes.data(), bytes.size());
    told_.append(bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
    return size > 0;
  }

  int end() {
    while (listen()) {
    }
    int status = 0;
    REQUIRE(::waitpid(std::exchange(pid_, 0), &status, 0) > 0);
    return status;
  }

  pid_t pid_ = 0;
  std::optional<Descriptor> pipe_;
  std::string told_;
};

/// A data folder, and all that its victims were promised.
class Site {
 public:
  explicit Site(const fs::path& parent = fs::temp_directory_path()) : folder_{parent} {}

  std::string data() const { return folder_ / "data"; }

  void note(const std::string& told) {
    std::istringstream lines{told};
    for (std::string word, label, value; lines >> word >> label && std::getline(lines, value);) {
      if (word == "whole") {
        promises_[label].digest = value.substr(1);
      } else if (word == "fed" || word == "synced") {
        const Tick last{std::stoi(value) - (word == "fed" ? ticks_a_second : 0)};
        promises_[label].last = std::max(promises_[label].last, last);
      }
    }
  }

  /// Every file that waits must play just as it was left. Gives how many are journals.
  int check_files() const {
    int journals = 0;
    std::error_code absent;
    for (const fs::path& path : fs::directory_iterator{folder_ / "data/pending", absent}) {
      if (path.extension() == ".aimg") {
        const Receipt receipt = must(verify(path, victim_key));
        check(must(load(path)), receipt.digest);
        journals += receipt.complete ? 0 : 1;
      }
    }
    return journals;
  }

  /// The next start must find all that was promised. Gives how many receipts there were.
  int check_catalog() const {
    Store store =
        must(Store::open({.data = data(), .key = {victim_key.begin(), victim_key.end()}}));
    std::set<std::string> found;
    for (const Entry& entry : must(store.find({.limit = 10'000}).get())) {
      const Bytes file = must(store.fetch_bytes(entry.id).get()).bytes;
      const Replay replay = must(from_bytes(file));
      check(replay, must(check_bytes(file, victim_key)).digest);
      REQUIRE((replay.ticks() == ticks_a_match || entry.interrupted));
      REQUIRE(found.insert(entry.label).second);
    }

    int receipts = 0;
    for (const auto& [label, promise] : promises_) {
      CAPTURE(label);
      REQUIRE((found.contains(label) || (promise.last < Tick{0} && promise.digest.empty())));
      receipts += promise.digest.empty() ? 0 : 1;
    }
    return receipts;
  }

 private:
  struct Promise {
    Tick last{-1};  // It plays at least to here.
    std::string digest;
  };

  void check(const Replay& replay, const std::string& digest) const {
    const auto promise = promises_.find(replay.header().label);
    if (promise != promises_.end()) {
      CAPTURE(promise->first);
      REQUIRE(replay.last_tick().count >= promise->second.last.count);
      REQUIRE((promise->second.digest.empty() || promise->second.digest == digest));
    }
    for (Tick tick; tick <= replay.last_tick(); ++tick) {
      REQUIRE(must(replay.sample(ActorIndex{0}, tick)).value().position.x ==
              static_cast<double>(tick.count));
    }
    REQUIRE(must(replay.section(replay.scenes()[0].ground.at(0)))->block(0) == "stone");
  }

  Folder folder_;
  std::map<std::string, Promise> promises_;
};

TEST_CASE("killed at 200 random moments, a server keeps all that it acknowledged") {
  // The moments are spread over the time that a match takes on this machine.
  const Site trial;
  const auto start = std::chrono::steady_clock::now();
  Victim{{trial.data(), "trial", "fast", "1"}}.finish();
  const auto span = std::chrono::steady_clock::now() - start;

  std::mt19937 random{GENERATE(1U)};
  int journals = 0;
  int receipts = 0;
  for (int sites = 0; sites < 40; ++sites) {
    // All but the first of these are killed while, or after, they clear up after the one before.
    Site site;
    for (int life = 0; life < 5; ++life) {
      Victim victim{{site.data(), std::to_string(life), "fast", "1000000"}};
      std::this_thread::sleep_for(span * std::uniform_real_distribution{}(random));
      site.note(victim.kill());
      journals += site.check_files();
    }
    receipts += site.check_catalog();
  }
  SUCCEED(journals << " journals and " << receipts << " receipts were checked");
  CHECK(journals > 0);
  CHECK(receipts > 0);
}

TEST_CASE("killed at the real tick rate, just before a write, a server loses under a second") {
  Site site;
  Victim victim{{site.data(), "real", "real", "1000000"}};
  victim.await("fed real-0 39\n");
  victim.kill();
  site.note("fed real-0 39\n");
  CHECK(site.check_files() == 1);
  site.check_catalog();
}

TEST_CASE("a disk that hangs stops the journal once its queue is full, and never the game") {
  const Folder folder;
  Victim victim{{folder.path(), "flood"}};
  victim.await("flooded");
  CHECK(victim.kill().ends_with("the disk fell too far behind the recording\nflooded\n"));
}

/// Injects the fault at each call in turn, until a run has none left to meet.
void fail_each_call(Fault fault) {
  // A real disk's syncs would make this three times as slow, and change nothing that it sees.
  const fs::path parent = ::access("/dev/shm", W_OK) == 0 ? "/dev/shm" : fs::temp_directory_path();
  std::map<std::string, int> met;
  for (int nth = 1;; ++nth) {
    Site site{parent};
    const std::string told = Victim{
        {site.data(), "only", "fast", "1", std::to_string(static_cast<int>(fault)),
         std::to_string(nth)}}.finish();
    CAPTURE(nth, told);
    site.note(told);
    site.check_files();
    const int receipts = site.check_catalog();
    const bool reported = told.find("error ") != std::string::npos;

    std::string call;
    std::string path;
    std::istringstream{told.substr(std::min(told.find("fault "), told.size()))} >> call >> call >>
        path;
    if (call.empty() || fault == Fault::short_write) {
      REQUIRE_FALSE(reported);
      REQUIRE(receipts == 2);
    }
    if (call.empty()) {
      break;
    }
    // SQLite has its reasons to pass over some errors, such as one in its last checkpoint.
    const bool is_ours = path.find("/pending") != std::string::npos;
    REQUIRE((reported || !is_ours || fault == Fault::short_write));
    ++met[(is_ours ? "journal " : "database ") + call];
  }

  for (const auto& [call, count] : met) {
    SUCCEED(call << " failed " << count << " times");
  }
  CHECK(met.size() == (fault == Fault::short_write ? 2 : 5));
  // A kill spares what was only written, so this is what shows that each second is synced: one
  // for each of three instalments, and two each time that a file is put in place.
  CHECK((fault == Fault::short_write || met["journal sync"] >= 7));
}

TEST_CASE("an I/O error at any write, sync or rename loses nothing that was acknowledged") {
  fail_each_call(Fault::io_error);
}

TEST_CASE("a disk that fills at any write, sync or rename loses nothing that was acknowledged") {
  fail_each_call(Fault::full_disk);
}

TEST_CASE("a short write is carried on with, wherever it comes") {
  fail_each_call(Fault::short_write);
}

}  // namespace
}  // namespace afterimage::testing
