#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include <afterimage/file.hpp>
#include <afterimage/recorder.hpp>
#include <afterimage/result.hpp>

namespace afterimage {

/// Keeps a recording on the disk as it is made, so that a crash loses only its last second.
///
/// Use it on the feed's thread. A thread of its own does all the writing, and holds an exclusive
/// `flock` on the file until it is done. However the recorder stops, even by itself at a limit, the
/// finished file takes the journal's place. If it is cancelled first, the journal is removed.
///
/// A disk error ends the journal, which stays readable, but not the recording. It is told to the
/// recorder's `on_warning`, and the finished file is still tried for.
class Journal {
 public:
  /// Fails if the recorder has had a tick, has a journal or is not recording. The file appears
  /// after the first tick, and never replaces one that is there. The key is copied. The recorder
  /// stays the caller's, who may move or destroy it.
  [[nodiscard]] static Result<Journal> start(Recorder& recorder, std::filesystem::path path,
                                             Key key = {});

  Journal(Journal&&) noexcept = default;
  Journal& operator=(Journal&& other) noexcept;
  /// Unless `stop` was called, this waits for the thread. If the recorder is still recording, it
  /// goes on alone, and the journal is left as a crash would leave it.
  ~Journal();

  /// The last tick that is safe on the disk, if any; or the error that ended the journal.
  [[nodiscard]] Result<std::optional<Tick>> synced() const;

  /// Stops the recorder, without waiting. The future is ready once the finished file is synced and
  /// unlocked. It owns the thread, so destroying it sooner waits. If it holds an error, what was
  /// journalled is still there, and `Recorder::stop` still gives the replay. A second call fails.
  [[nodiscard]] std::future<Result<Receipt>> stop();

 private:
  friend class Store;
  class Scribe;

  /// `server` is for a header that names none.
  static Result<Journal> start(Recorder& recorder, std::filesystem::path path, Key key,
                               std::string server);

  Journal() = default;

  std::shared_ptr<Scribe> scribe_;
  std::function<void()> stop_recorder_;
  std::future<Result<Receipt>> outcome_;
};

}  // namespace afterimage
