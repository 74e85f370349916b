#pragma once

#include <map>

#include "sandbox.h"

namespace dejabug {

// A C project on `main`, with a branch `release` at its first commit.
class Upstream : public Repo {
 protected:
  static constexpr std::string_view kFrames = R"(#include "frames.h"

#define MAX_FRAME 4096

#if defined(USE_EPOLL)
static int poller = 1;
#endif

int read_frame(struct link *link, char *buffer, int room) {
    int length = read_header(link->socket);
    link->frames_seen += 1;
    memcpy(buffer, link->payload, length);
    notify_listeners(link, FRAME_READ);
    return length;
}

void close_link(struct link *link) {
    flush_pending(link->queue);
    shutdown(link->socket, SHUT_RDWR);
    free(link->payload);
    registry_remove(link->id);
}
)";
  static constexpr std::string_view kCopying = "    memcpy(buffer";
  static constexpr std::string_view kGuarded =
      "    if (length > room) return FRAME_TOO_LONG;\n    memcpy(buffer";

  Upstream() {
    commit("src/frames.c", kFrames, "Add frames");
    run("git branch release");
  }

  std::string edit(std::string_view from, std::string_view to, const std::string& message) const {
    return commit("src/frames.c", replaced(read("src/frames.c"), from, to), message);
  }
  std::string fix_overflow() const { return edit(kCopying, kGuarded, "Fix overflow on a long frame"); }
  std::string fix_leak() const {
    return edit("    free(link->payload);", "    free(link->payload);\n    free(link->queue);",
                "Fix leak of the queue");
  }

  Json missing(const std::string& arguments) const {
    return run_json("dejabug missing --format json " + arguments);
  }
  static Json entry_of(const Json& report, const std::string& fix) {
    const auto found =
        std::ranges::find(report["fixes"], Json(fix), [](const Json& one) { return one["commit"]; });
    return found == report["fixes"].end() ? Json{{"status", "unlisted"}} : *found;
  }
  // On the release branch. Its files alone, in a folder without history, must give the same.
  std::string status_of(const std::string& fix) const {
    const Json status = entry_of(missing("main --in release"), fix)["status"];
    const Json of_copy = run_json(
        "rm -rf ../copy ../up; git clone -qb main . ../up; mkdir ../copy; git archive --prefix=deps/net/ "
        "release | tar -xC ../copy;"
        "dejabug -C ../copy missing ../up --format json");
    EXPECT_EQ(entry_of(of_copy, fix)["status"], status);
    return status;
  }
};

}  // namespace dejabug
