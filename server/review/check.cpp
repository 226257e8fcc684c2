#include "review/check.hpp"

#include <utility>

#include "container.hpp"

namespace afterimage::review {
namespace {

CheckedReplay with_outcome(Container file, Key key, const Result<>& outcome) {
  Check check{.digest = std::move(file.digest), .complete = file.complete};
  if (file.is_signed) {
    check.signature = key.empty() ? Check::Signature::unchecked : Check::Signature::checked;
  }
  if (!outcome) {
    check.failure = outcome.error().message;
  }
  return {std::move(file.replay), std::move(check)};
}

}  // namespace

Result<CheckedReplay> open_and_check(const SourcePtr& source, Key key, const Progress& progress) {
  return open_container(source, key)
      .map([&](const Container& file) {
        return with_outcome(file, key, read_through(file.replay, progress));
      })
      .or_else([&](const Error& refusal) {
        return open_container(source, {}).map([&](const Container& file) {
          return with_outcome(file, {}, fail(refusal));
        });
      });
}

}  // namespace afterimage::review
