#include "cli/capture.hpp"

namespace afterimage::cli {

Result<> run_capture(const Settings& /*settings*/, const CaptureArguments& /*arguments*/) {
  return fail(Errc::unsupported, "there is no plugin API to ask");
}

}  // namespace afterimage::cli
