#include <arpa/inet.h>
#include <unistd.h>

#include <thread>

#include "lsp/frames.h"
#include "sandbox.h"

namespace dejabug {
namespace {

// The sandbox's own repository has the fix; ../other has none, and stages the bug.
class Shared : public Repo {
 protected:
  Shared() {
    commit_bug_and_fix();
    write("../other/Invoices.java", java("Invoices", replaced(kBuggy, "items", "rows")));
    run("git remote add origin https://user:secret@git.example.invalid/shop/orders.git; cd ../other; git "
        "init -q; git add -A");
  }
};

// Has an index of its own on the server that scripts/with-opensearch starts.
class RealStore : public Shared {
 protected:
  void SetUp() override {
    const char* server = std::getenv("OPENSEARCH_URL");
    if (server == nullptr) GTEST_SKIP() << "needs scripts/with-opensearch";
    prefix_ = fmt::format("export DEJABUG_STORE={}/test-{}; ", server, getpid());
  }

  std::string with_store(const std::string& command) const { return run(prefix_ + command); }
  Json findings(const std::string& command = "check") const {
    return parse_json(with_store("dejabug -C ../other " + command + " --format json"))["findings"];
  }

 private:
  std::string prefix_;
};

// Answers requests on loopback from a script; once that is used up, it stays silent.
class ScriptedServer {
 public:
  explicit ScriptedServer(std::vector<std::pair<int, std::string>> replies)
      : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    EXPECT_EQ(bind(listener_, reinterpret_cast<sockaddr*>(&address), size), 0);
    listen(listener_, 8);
    getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size);
    port_ = ntohs(address.sin_port);
    thread_ = std::thread([this, replies = std::move(replies)] {
      for (const auto& [status, body] : replies) answer(status, body);
    });
  }

  ~ScriptedServer() {
    shutdown(listener_, SHUT_RDWR);
    if (thread_.joinable()) thread_.join();
    close(listener_);
  }

  std::string option() const { return fmt::format(" --store http://me:hunter2@127.0.0.1:{}/bugs", port_); }

  const Strings& bodies() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    return bodies_;
  }

 private:
  void answer(int status, const std::string& body) {
    const int client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
    std::string received;
    std::optional<std::string> content;
    std::array<char, 4096> block{};
    for (ssize_t size = 0; !content && (size = ::read(client, block.data(), block.size())) > 0;) {
      received.append(block.data(), size);
      content = received.find("Content-Length") == std::string::npos ? "" : take_frame(received);
    }
    bodies_.push_back(content.value_or(""));
    const std::string reply = fmt::format("HTTP/1.1 {} X\r\nConnection: close\r\n{}", status, to_frame(body));
    send(client, reply.data(), reply.size(), MSG_NOSIGNAL);
    close(client);
  }

  int listener_;
  int port_ = 0;
  std::thread thread_;
  Strings bodies_;
};

TEST_F(RealStore, AFixInOneRepositoryWarnsInAnotherUntilItIsRemoved) {
  EXPECT_EQ(with_store("dejabug push"), "shop/orders: 2 added, 0 removed, 0 unchanged.\n");
  EXPECT_EQ(with_store("dejabug push"), "shop/orders: 0 added, 0 removed, 2 unchanged.\n");
  for (const std::string options :
       {"check", "check --retrieval more-like-this", "check --classifier knn --k 5"}) {
    const Json found = findings(options);
    ASSERT_EQ(found.size(), 1U) << options;
    EXPECT_EQ(found[0]["fix"]["repository"], "shop/orders");
  }
  EXPECT_THAT(findings()[0]["suggestion"].get<std::string>(), HasSubstr("rows.size()"));
  run("git -C ../other commit -qm Add");
  EXPECT_EQ(findings("audit").size(), 1U);
  EXPECT_EQ(with_store("dejabug push --remove shop/orders"),
            "shop/orders: 0 added, 2 removed, 0 unchanged.\n");
  EXPECT_THAT(findings("audit"), IsEmpty());
}

TEST_F(RealStore, ForksAndManyJobsAtOnceGiveOneFinding) {
  with_store(
      "for i in 1 2 3 4 5 6; do DEJABUG_REPOSITORY=fork$((i % 2)) dejabug push & jobs=\"$jobs $!\"; done; "
      "for job in $jobs; do wait $job; done");
  EXPECT_EQ(with_store("DEJABUG_REPOSITORY=fork1 dejabug push"), "fork1: 0 added, 0 removed, 2 unchanged.\n");
  EXPECT_EQ(findings().size(), 1U);
  stage("Invoices.java", java("Invoices", kBuggy));
  const Json own = parse_json(with_store("dejabug check --format json"))["findings"];
  ASSERT_EQ(own.size(), 1U);
  EXPECT_FALSE(own[0]["fix"].contains("repository"));
}

TEST_F(RealStore, AForcePushTakesEffectButALateJobDoesNot) {
  with_store("GIT_COMMITTER_DATE=2024-04-01T00:00:00Z git commit -q --amend --no-edit; dejabug push");
  EXPECT_THAT(with_store("git checkout -q HEAD^; dejabug push; git checkout -q main"),
              HasSubstr("nothing changed"));
  EXPECT_EQ(findings().size(), 1U);
  with_store("GIT_COMMITTER_DATE=2024-05-01T00:00:00Z git commit -q --amend -m 'Clamp pages'; dejabug push");
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Shared, ASlowBrokenOrPartialStoreCostsOnlyANotice) {
  stage("Invoices.java", java("Invoices", kBuggy));
  const std::string partial =
      R"({"responses": [{"timed_out": false, "_shards": {"failed": 1}, "hits": {"hits": []}}]})";
  const std::string bad_hit =
      R"({"responses": [{"timed_out": false, "_shards": {"failed": 0}, "hits": {"hits": [{"_source": {"language": 7}}]}}]})";
  using Replies = std::vector<std::pair<int, std::string>>;
  for (const Replies& replies : {Replies{}, Replies{{401, "hunter2"}}, Replies{{200, "<html>"}},
                                 Replies{{200, partial}}, Replies{{200, bad_hit}}}) {
    const ScriptedServer server(replies);
    const Outcome outcome = attempt("dejabug check --store-timeout 0.5" + server.option());
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("[known-bug]"));
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("the shared store failed"), Not(HasSubstr("hunter2"))));
  }
}

TEST_F(Shared, ABusyStoreIsAskedAgainAndARefusalKeepsItsReason) {
  stage("Invoices.java", java("Invoices", kBuggy));
  const ScriptedServer busy(
      {{429, "{}"},
       {200, R"({"responses": [{"error": {"type": "rejected_execution_exception"}, "status": 429}]})"},
       {200, R"({"responses": [{"timed_out": false, "_shards": {"failed": 0}, "hits": {"hits": []}}]})"}});
  EXPECT_EQ(attempt("dejabug check --store-timeout 30" + busy.option()).err, "");

  const ScriptedServer refusing({{403, R"({"error": {"root_cause": [{"type": "security_exception",
      "reason": "no permissions for [indices:data/read/msearch] and User [name=ann, hunter2]"}]}})"}});
  EXPECT_THAT(
      attempt("DEJABUG_STORE_USER=ann DEJABUG_STORE_PASSWORD=hunter2 dejabug check" + refusing.option()).err,
      HasSubstr(
          "security_exception: no permissions for [indices:data/read/msearch] and User [name=***, ***]"));
  const ScriptedServer full(
      {{404, "{}"}, {400, R"({"error": {"type": "validation_exception", "reason": "too many shards"}})"}});
  EXPECT_THAT(failure("dejabug push" + full.option()), HasSubstr("too many shards"));
}

TEST_F(Shared, PushBacksOffAndResendsOnlyWhatWasRefused) {
  ScriptedServer server({{429, "{}"},
                         {200, R"({"bugs": {"mappings": {"_meta": {"dejabug_format": 1}}}})"},
                         {200, "{}"},
                         {200, R"({"hits": {"hits": []}})"},
                         {200, R"({"items": [{"create": {"status": 201}}, {"create": {"status": 429}}]})"},
                         {200, R"({"items": [{"create": {"status": 201}}]})"},
                         {200, "{}"}});
  EXPECT_THAT(run("dejabug push" + server.option()), HasSubstr("2 added"));
  const Strings& bodies = server.bodies();
  EXPECT_THAT(bodies.at(5),
              testing::AllOf(HasSubstr(R"("kind":"inducing")"), Not(HasSubstr(R"("kind":"fix")"))));
  expect_frozen("store-1.jsonl", bodies.at(4));
}

TEST_F(Shared, RefusesALaterFormatAndAnAddressFromTheRepository) {
  const ScriptedServer server({{200, R"({"bugs": {"mappings": {"_meta": {"dejabug_format": 2}}}})"}});
  EXPECT_THAT(failure("dejabug push" + server.option()), HasSubstr("has format 2"));
  EXPECT_THAT(failure("dejabug push --store http://me:hunter2@127.0.0.1"),
              testing::AllOf(HasSubstr("must have the form"), Not(HasSubstr("hunter2"))));
  write(".dejabug.toml", "store = 'http://127.0.0.1:1/bugs'");
  EXPECT_THAT(failure("dejabug check"), HasSubstr("'store' is not a setting"));
}

}  // namespace
}  // namespace dejabug
