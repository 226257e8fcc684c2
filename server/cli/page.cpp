#include "review/page.hpp"

#include "catalog/deposit.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "review/check.hpp"

namespace afterimage::cli {
namespace {

void warn_of(const review::Check& check) {
  if (check.failure) {
    warn("it does not verify, and the page says so: " + *check.failure);
  } else if (check.signature == review::Check::Signature::unchecked) {
    warn("it is signed, and without --key-file the page says that it was not checked");
  } else if (!check.complete) {
    warn("it is an unfinished journal, and the page says so");
  }
}

}  // namespace

Result<> run_export_page(const Location& location, const Path& in, const Path& out,
                         const std::optional<Path>& key_file) {
  const auto open = [&](const Bytes& key) {
    return open_recording(location, in).and_then([&](const SourcePtr& source) {
      return review::open_and_check(source, key, ProgressLine{"checking"}.callback())
          .map_error(naming(in));
    });
  };
  return read_key(key_file).and_then(open).and_then([&](const review::CheckedReplay& checked) {
    warn_of(checked.check);
    return review::write_page(checked, out, catalog::utc_now(), ProgressLine{"writing"}.callback());
  });
}

}  // namespace afterimage::cli
