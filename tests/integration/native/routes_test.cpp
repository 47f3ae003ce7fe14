#include "services/gateway/http/routes.hpp"

#include "tests/support/fed_catalog.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

namespace tickwire {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class RoutesTest : public testing::Test {
protected:
    RoutesTest() {
        fs::create_directories(web / "sub");
        for (const char* name : {"index.html", "playback.html", "sub/index.html", "two words.js", "core.wasm",
                                 "data.bin", ".hidden", "sub/.env", "../web-secret.txt"}) {
            std::ofstream{web / name} << name;
        }
        fs::create_symlink(root / "web-secret.txt", web / "link.txt");
        fs::create_directory_symlink(root, web / "up");
        fs::create_directory(root / "web2");
        std::ofstream{root / "web2/index.html"} << "beside the folder, and named like it";
        fs::create_directory_symlink(root / "web2", web / "beside");
        fs::create_symlink("loop", web / "loop");
    }

    ~RoutesTest() override { fs::remove_all(root); }

    [[nodiscard]] HttpResponse get(std::string_view target, std::string_view if_none_match = "") const {
        return routes.respond({.target = target, .if_none_match = if_none_match});
    }

    fs::path root = fs::canonical(testing::TempDir()) / ("tickwire-routes-" + std::to_string(getpid()));
    fs::path web = root / "web";
    Monitor monitor;
    FedCatalog rooms;
    Routes routes{{monitor}, rooms.catalog, StaticFiles{{web}}};
};

TEST_F(RoutesTest, FindsPagesByTheirShortNames) {
    EXPECT_EQ(get("/").file, web / "index.html");
    EXPECT_EQ(get("/?room=[a|b]%").file, web / "index.html");
    EXPECT_EQ(get("/playback").file, web / "playback.html");
    EXPECT_EQ(get("/sub/").file, web / "sub/index.html");
    EXPECT_EQ(get("/two%20words.js").file, web / "two words.js");
    EXPECT_EQ(get("/absent").status, HttpStatus::not_found);
}

TEST_F(RoutesTest, ServesAUsersOwnFolderWithTheClientAndNoPolicy) {
    std::ofstream{web / "tickwire.js"} << "the client";
    std::ofstream{web / "tickwire-predict.js"} << "its world prediction";
    const StaticFiles files{{.built_in = web, .own = root / "web2"}};

    EXPECT_EQ(files.respond("/", {}).file, root / "web2/index.html");
    EXPECT_FALSE(files.respond("/", {}).headers.contains("Content-Security-Policy"));
    EXPECT_EQ(files.respond("/tickwire.js", {}).file, web / "tickwire.js");
    EXPECT_EQ(files.respond("/tickwire-predict.js", {}).file, web / "tickwire-predict.js");
    EXPECT_EQ(files.respond("/playback", {}).status, HttpStatus::not_found);
    EXPECT_EQ(files.respond("/../web-secret.txt", {}).status, HttpStatus::not_found);
}

TEST_F(RoutesTest, GivesEachFileItsType) {
    EXPECT_EQ(get("/").headers["Content-Type"], "text/html; charset=utf-8");
    EXPECT_EQ(get("/two%20words.js").headers["Content-Type"], "text/javascript; charset=utf-8");
    EXPECT_EQ(get("/core.wasm").headers["Content-Type"], "application/wasm");
    EXPECT_EQ(get("/data.bin").headers["Content-Type"], "application/octet-stream");
}

TEST_F(RoutesTest, NeverLeavesTheFolder) {
    const std::vector<std::string> targets{
        "/../web-secret.txt", "/%2e%2e/web-secret.txt",    "/sub%2f..%2f..%2fweb-secret.txt",
        "/link.txt",          "/index.html%00.js",         "/" + (root / "web-secret.txt").string(),
        "/.hidden",           "/" + std::string(5000, 'x')};
    for (const std::string& target : targets) EXPECT_EQ(get(target).status, HttpStatus::not_found) << target;
}

TEST_F(RoutesTest, IsLedOutByNoLinkBackslashOrOtherSpelling) {
    for (const char* target :
         {"/up/web-secret.txt", "/beside/", "/loop", "/..\\web-secret.txt", "/sub%5c..%5c..%5cweb-secret.txt",
          "/%252e%252e/web-secret.txt", "/%c0%ae%c0%ae/web-secret.txt", "/%2ehidden", "/sub/.env", "/sub/..",
          "/index.html%00"}) {
        EXPECT_EQ(get(target).status, HttpStatus::not_found) << target;
    }
}

TEST_F(RoutesTest, HasEveryFileRevalidatedAndUnderThePolicy) {
    for (HttpResponse response : {get("/"), get("/core.wasm"), get("/", get("/").headers["ETag"])}) {
        EXPECT_EQ(response.headers["Cache-Control"], "no-cache");
        EXPECT_THAT(response.headers["Content-Security-Policy"], HasSubstr("base-uri 'none'"));
    }
}

TEST_F(RoutesTest, RevalidatesUntilTheFileChanges) {
    const std::string tag = get("/").headers["ETag"];
    EXPECT_EQ(get("/", tag).status, HttpStatus::not_modified);
    EXPECT_EQ(get("/", "\"other\", W/" + tag).status, HttpStatus::not_modified);

    fs::last_write_time(web / "index.html",
                        fs::last_write_time(web / "index.html") + std::chrono::seconds{1});

    EXPECT_EQ(get("/", tag).status, HttpStatus::ok);
}

TEST_F(RoutesTest, SaysWhenTheFolderIsMissing) {
    fs::remove_all(web);

    EXPECT_THAT(get("/").body, HasSubstr("web folder is missing"));
}

TEST_F(RoutesTest, ListsTheRoomsOfOneGameOrOfAll) {
    rooms.put({"chess", "a", 2, 2, true});
    rooms.put({"go", "b", 1, 4, false});
    const std::string chess = R"({"game":"chess","name":"a","players":2,"capacity":2,"locked":true})";
    const std::string go = R"({"game":"go","name":"b","players":1,"capacity":4,"locked":false})";

    EXPECT_EQ(get("/rooms").body, R"({"rooms":[)" + chess + ',' + go + "]}");
    EXPECT_EQ(get("/rooms?key=1&game=%67o").body, R"({"rooms":[)" + go + "]}");
    EXPECT_EQ(get("/rooms?game=golf").body, R"({"rooms":[]})");
    EXPECT_EQ(get("/rooms").headers["Access-Control-Allow-Origin"], "*");
    EXPECT_EQ(get("/rooms?game=%zz").status, HttpStatus::bad_request);
}

TEST_F(RoutesTest, RefusesWhatItCannotServe) {
    EXPECT_EQ(get("/%zz").status, HttpStatus::bad_request);
    EXPECT_EQ(get("index.html").status, HttpStatus::bad_request);
    EXPECT_EQ(get("/ws").status, HttpStatus::upgrade_required);
    EXPECT_EQ(routes.respond({.method = "PUT", .target = "/"}).status, HttpStatus::method_not_allowed);
}

}  // namespace
}  // namespace tickwire
