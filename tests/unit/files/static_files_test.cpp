#include "services/gateway/files/static_files.hpp"

#include "tests/unit/files/web_folder.hpp"

#include <gmock/gmock.h>

namespace tickwire::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class StaticFilesTest : public testing::Test {
protected:
    [[nodiscard]] HttpResponse ask(const HttpRequest& request) const {
        return StaticFiles{folders}.respond(request.raw_path(), request);
    }
    [[nodiscard]] HttpResponse fetch(std::string_view target) const {
        return ask({.target = target, .accept = "*/*"});
    }
    [[nodiscard]] HttpResponse browse(std::string_view target) const {
        return ask({.target = target, .accept = "text/html,application/xhtml+xml,*/*;q=0.8"});
    }

    WebFolder folder;
    std::filesystem::path index = folder.add("index.html");
    std::string tag = StaticFiles{{.own = folder.path}}.respond("/", {}).headers["ETag"];
    StaticFiles::Folders folders{.own = folder.path};
};

TEST_F(StaticFilesTest, KnowsTypesInAnyCase) {
    const std::map<std::string, std::string> types{
        {"A.JS", "text/javascript; charset=utf-8"},
        {"b.SVG", "image/svg+xml"},
        {"c.htm", "text/html; charset=utf-8"},
        {"d.webmanifest", "application/manifest+json"},
        {"e.Ktx2", "image/ktx2"},
        {"f.m4a", "audio/mp4"},
        {"g.unknown", "application/octet-stream"},
        {"js", "application/octet-stream"},
        {".well-known/apple-app-site-association", "application/json"}};
    for (const auto& [name, type] : types) {
        folder.add(name);
        EXPECT_EQ(fetch('/' + name).headers["Content-Type"], type) << name;
    }
}

TEST_F(StaticFilesTest, RedirectsASlashTooFewOrTooManyAndKeepsTheQuery) {
    folder.add("levels/one/index.html");
    folder.add("lab.html");
    folder.add("https:other.example/index.html");

    EXPECT_EQ(fetch("/levels/one").status, HttpStatus::moved_permanently);
    EXPECT_EQ(fetch("/levels/one?room=a/b").headers["Location"], "./one/?room=a/b");
    EXPECT_EQ(fetch("/lab/?room=a").headers["Location"], "../lab?room=a");
    EXPECT_EQ(fetch("/https:other.example").headers["Location"], "./https:other.example/");
    for (const char* target : {"/levels", "//levels/one", "/lab//", "/lab.html/"})
        EXPECT_EQ(fetch(target).status, HttpStatus::not_found) << target;
}

TEST_F(StaticFilesTest, ServesAPageAndAFolderOfOneNameEachAtItsOwnAddress) {
    const auto page = folder.add("lab.html");
    const auto inner = folder.add("lab/index.html");

    EXPECT_EQ(fetch("/lab").file, page);
    EXPECT_EQ(fetch("/lab/").file, inner);
}

TEST_F(StaticFilesTest, OpensOnlyWellKnownAmongHiddenFiles) {
    const auto links = folder.add(".well-known/assetlinks.json");
    EXPECT_EQ(fetch("/.well-known/assetlinks.json").file, links);

    for (const std::string name : {".env", ".git/config", ".well-known/.key", ".well-known-not/a",
                                   "sub/.well-known/a", ".well-known/../.env"}) {
        folder.add(name);
        EXPECT_EQ(browse('/' + name).status, HttpStatus::not_found) << name;
    }
}

TEST_F(StaticFilesTest, GivesABrowserTheAppAtItsRoutes) {
    for (const char* target : {"/lobby", "/room/abc/?x=1.png", "/players/ann.lee"})
        EXPECT_EQ(browse(target).file, index) << target;
    EXPECT_EQ(browse("/lobby").headers["Vary"], "Accept-Encoding, Accept");
}

TEST_F(StaticFilesTest, NeverPassesTheAppOffAsAMissingAsset) {
    for (const char* target : {"/lobby", "/main.js"})
        EXPECT_EQ(fetch(target).body, "There is no such file.\n") << target;
    for (const char* target : {"/hero.PNG", "/assets/main.js", "/old.html", "/.well-known/absent"})
        EXPECT_EQ(browse(target).status, HttpStatus::not_found) << target;
}

TEST_F(StaticFilesTest, PrefersASitesOwnPageForUnknownAddresses) {
    const auto own = folder.add("404.html");

    EXPECT_EQ(browse("/lobby").status, HttpStatus::not_found);
    EXPECT_EQ(browse("/lobby").file, own);
}

TEST_F(StaticFilesTest, ShowsABrowserTheWayBackFromAnUnknownAddress) {
    folders = {.built_in = folder.path};

    EXPECT_EQ(browse("/absent").status, HttpStatus::not_found);
    EXPECT_THAT(browse("/absent?a/b").body, HasSubstr(R"(<a href="./">)"));
    EXPECT_THAT(browse("/a/b/").body, HasSubstr(R"(<a href="./../../">)"));
    EXPECT_THAT(browse("/<marquee>").body, Not(HasSubstr("marquee")));

    std::filesystem::remove(index);
    EXPECT_THAT(browse("/").body, testing::AllOf(HasSubstr("no front page"), Not(HasSubstr("<a "))));
}

TEST_F(StaticFilesTest, AnswersARangeOnlyToGet) {
    HttpResponse part = ask({.target = "/", .range = "bytes=2-4"});
    EXPECT_EQ(part.status, HttpStatus::partial_content);
    EXPECT_EQ(part.headers["Content-Range"], "bytes 2-4/10");

    HttpResponse head = ask({.method = "HEAD", .target = "/", .range = "bytes=2-4"});
    EXPECT_EQ(head.status, HttpStatus::ok);
    EXPECT_EQ(head.headers["Accept-Ranges"], "bytes");
}

TEST_F(StaticFilesTest, TellsTheSizeForARangePastTheEnd) {
    HttpResponse response = ask({.target = "/", .range = "bytes=10-"});

    EXPECT_EQ(response.status, HttpStatus::range_not_satisfiable);
    EXPECT_EQ(response.headers["Content-Range"], "bytes */10");
    EXPECT_TRUE(response.file.empty());
}

TEST_F(StaticFilesTest, ResumesOnlyTheSameBytes) {
    EXPECT_EQ(ask({.target = "/", .if_range = tag, .range = "bytes=2-"}).status, HttpStatus::partial_content);
    EXPECT_EQ(ask({.target = "/", .if_match = tag, .range = "bytes=2-"}).status, HttpStatus::partial_content);

    const std::string gzip_tag = ask({.target = "/", .accept_encoding = "gzip"}).gzip.value().tag;
    for (const std::string& other : {"W/" + tag, gzip_tag, std::string{"Wed, 21 Oct 2015 07:28:00 GMT"}}) {
        EXPECT_EQ(ask({.target = "/", .if_range = other, .range = "bytes=2-"}).status, HttpStatus::ok)
            << other;
        EXPECT_EQ(
            ask({.target = "/", .accept_encoding = "gzip", .if_match = other, .range = "bytes=2-"}).status,
            HttpStatus::precondition_failed)
            << other;
    }
}

TEST_F(StaticFilesTest, OffersGzipOnlyOfWholeFilesThatWouldGain) {
    folder.add("hero.png");

    EXPECT_TRUE(ask({.target = "/", .accept_encoding = "gzip"}).gzip);
    EXPECT_FALSE(ask({.target = "/"}).gzip);
    EXPECT_FALSE(ask({.target = "/", .accept_encoding = "gzip", .range = "bytes=2-"}).gzip);
    EXPECT_FALSE(ask({.target = "/hero.png", .accept_encoding = "gzip"}).gzip);
}

TEST_F(StaticFilesTest, RevalidatesWhicheverFormTheClientHoldsAndCanRead) {
    const std::string gzip_tag = ask({.target = "/", .accept_encoding = "gzip"}).gzip.value().tag;

    for (const std::string& held : {tag, gzip_tag}) {
        HttpResponse response = ask({.target = "/", .accept_encoding = "gzip", .if_none_match = held});
        EXPECT_EQ(response.status, HttpStatus::not_modified);
        EXPECT_EQ(response.headers["ETag"], held);
        EXPECT_EQ(response.headers["Vary"], "Accept-Encoding");
    }
    EXPECT_EQ(ask({.target = "/", .if_none_match = gzip_tag}).status, HttpStatus::ok);
}

}  // namespace
}  // namespace tickwire::test
