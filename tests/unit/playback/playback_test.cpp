#include "services/playback/playback.hpp"
#include "services/playback/reader.hpp"
#include "services/simulation/driver/local_game.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include <unistd.h>

namespace tickwire::playback {
namespace {

using namespace std::string_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using ::testing::Property;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

constexpr const char* header = "time_ms,entity,x,y\n";

Recording with_rows(const std::string& rows) {
    return parse_recording(header + rows);
}

std::string utf16(std::u16string_view text, std::endian order) {
    std::string bytes;
    for (const char16_t unit : text) {
        const auto low = static_cast<char>(unit & 0xFFU);
        const auto high = static_cast<char>(unit >> 8U);
        bytes += order == std::endian::little ? std::string{low, high} : std::string{high, low};
    }
    return bytes;
}

auto is_labelled(const std::string& text) {
    return Property(&Track::label, text);
}

TEST(Track, MovesEvenlyBetweenUnevenSamplesAndStandsStillOutsideThem) {
    const Track track{"a", {{100, {0, 0}}, {200, {10, 0}}, {1200, {10, 20}}}};

    EXPECT_EQ(track.at(0).position, (Vec2{0, 0}));
    EXPECT_EQ(track.at(150).position, (Vec2{5, 0}));
    EXPECT_EQ(track.at(450).position, (Vec2{10, 5}));
    EXPECT_EQ(track.at(5000).position, (Vec2{10, 20}));
}

TEST(Track, FacesItsFirstMoveAndHoldsItsHeadingWhileResting) {
    const Track track{"a",
                      {{0, {0, 0}}, {10, {0, 0}}, {20, {0, 1}}, {30, {0, 1}}, {40, {-1, 1}}, {50, {-1, 1}}}};

    for (const double time_ms : {5, 15, 25})
        EXPECT_DOUBLE_EQ(track.at(time_ms).heading.radians, full_turn / 4);
    for (const double time_ms : {35, 45, 55})
        EXPECT_DOUBLE_EQ(track.at(time_ms).heading.radians, full_turn / 2);
}

TEST(Recording, StartsAtItsEarliestSample) {
    const Recording recording = with_rows("1700000000500,b,9,9\n1700000000000,a,0,0\n1700000000200,a,4,0\n");

    EXPECT_EQ(recording.duration_ms(), 500);
    EXPECT_EQ(recording.tracks()[0].at(50).position, (Vec2{1, 0}));
}

TEST(Recording, OrdersLabelsNaturally) {
    const Recording recording =
        with_rows("0,car 10,0,0\n0,10,0,0\n0,car 9,0,0\n0,2,0,0\n0,02,0,0\n0,car,0,0\n");

    EXPECT_THAT(recording.tracks(),
                ElementsAre(is_labelled("02"), is_labelled("2"), is_labelled("10"), is_labelled("car"),
                            is_labelled("car 9"), is_labelled("car 10")));
}

TEST(Reader, TakesAnyTextAsALabel) {
    const Recording recording = with_rows("0,\"a, \"\"b\"\"\nc\",0,0\n0,6'2\" \\ tall,0,0\n");

    EXPECT_THAT(recording.tracks(), ElementsAre(is_labelled("6'2\" \\ tall"), is_labelled("a, \"b\"\nc")));
}

TEST(Reader, GivesTheSameRecordingHoweverItWasSaved) {
    const Recording expected{{{"Zoë", {{0, {1.5, -2}}, {1250, {3, 4.125}}}}}};
    const std::u16string unicode_text =
        u"\uFEFFtime_ms\tentity\tx\ty\r\n0\tZoë\t1,5\t-2\r\n1250\tZoë\t3\t4,125\r\n";

    for (
        const std::string& file : {
            "time_ms,entity,x,y\n0,Zoë,1.5,-2\n1250,Zoë,3,4.125"s,
            "\uFEFFtime_ms,entity,x,y\r\n0,Zoë,1.5,-2\r\n1250,Zoë,3,4.125\r\n"s,
            "time_ms,entity,x,y\r0,Zoë,1.5,-2\r1250,Zoë,3,4.125\r"s,
            "sep=;\ntime_ms;entity;x;y\n0;Zoë;1,5;-2\n1250;Zoë;3;4,125\n"s,
            "time_ms;entity;x;y\n0;Zoë;1.5;-2\n1250;Zoë;3;4.125\n"s,
            "\"time_ms\",\"entity\",\"x\",\"y\"\n\"0\",\"Zoë\",\"1,5\",\"-2\"\n1250,Zoë,3,\"4,125\"\n"s,
            "Y,note,X,Entity,Time (ms)\n-2,\"fast, low\",1.5,Zoë,0\n4.125,,3,Zoë,1250\n"s,
            "\"Match 3, x and y\n\ntime_ms, entity, x, y\n\n 0 , Zoë , 1.5 , -2 \n,,,\n1250, \"Zoë\", 3, 4.125,\n"s,
            "time_ms,entity,x,y\n1.25E+03,Zoë,+3,4.125\n0,Zoë,1.50,\u22122\n0,Zoë,1.5,-2\n"s,
            "time_ms,entity,x,y\n0,Zoë,1.5,-2\n\uFEFFtime_ms,entity,x,y\n1250,Zoë,3,4.125\n"s,
            utf16(unicode_text, std::endian::little),
            utf16(unicode_text, std::endian::big),
        }) {
        EXPECT_TRUE(parse_recording(file) == expected) << file;
    }
}

TEST(Reader, NamesTheLineAndTheCauseOfAMistake) {
    const std::string start = header + "0,a,1,2\n"s;
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"", "the file is empty"},
        {"PK\3\4\0\0"s, "this is not a text file"},
        {"\xFF\xFEt", "the UTF-16 text is cut off"},
        {"\xFF\xFE\x01\xDC", "the UTF-16 text is damaged"},
        {"0,a,1,2\n", "line 1: no header found"},
        {"Title\ntime,entity,x,y\n", "line 2: the header has no column 'time_ms'"},
        {"time_ms,entity,x,y,X\n", "line 1: the header repeats 'x'"},
        {header, "line 1: there are no rows"},
        {start + "5,a,1", "line 3: y is missing"},
        {start + "5,,1,2", "line 3: entity is missing"},
        {start + "5,\"a\nb\",1,2\n5,a,east,2", "line 5: x is 'east', which is not a plain number"},
        {start + "5,a,NaN,2", "line 3: x is 'NaN', which is not a plain number"},
        {start + "5,a,1,1e999", "line 3: y is '1e999', which is out of range"},
        {start + "5,a,1,5,2,5", "line 3: 6 cells, but the header has 4"},
        {start + "5,\"a,1,2\n6,a,1,2\n", "line 3: the quotes do not pair up"},
        {start + "5,\"a,1,2\n6,\"b\",1,2\n", "line 3: the quotes do not pair up"},
        {start + "5,a,1,2," + std::string(70'000, ' '),
         "line 3: the quotes do not pair up, or the row is longer"},
        {start + "0,a,1,3", "line 3: entity 'a' is somewhere else at the same time on line 2"},
        {start + "5,Zo\xEB,1,2", "line 3: entity 'Zo' is not UTF-8"},
        {start + "5," + std::string(257, 'a') + ",1,2",
         "line 3: entity '" + std::string(40, 'a') + "...' is longer"},
        {start + "\"1,500\",a,1,2", "line 3: the mark in '1,500' may separate decimals or thousands"},
        {"time_ms;entity;x;y\n1.500;a;1;2", "line 2: the mark in '1.500' may separate decimals or thousands"},
        {"time_ms;entity;x;y\n0;a;0,5;2\n1.500;a;1;2",
         "line 3: '1.500' has another mark than '0,5' on line 2"},
    };
    for (const auto& mistake : mistakes) {
        EXPECT_THAT([&] { return parse_recording(mistake.first); },
                    ThrowsMessage<std::runtime_error>(StartsWith(mistake.second)));
    }
}

TEST(Reader, RefusesTooManyEntities) {
    std::string rows;
    for (std::size_t i = 0; i <= max_tracks; ++i) rows += "0," + std::to_string(i) + ",0,0\n";

    EXPECT_THAT([&] { return with_rows(rows); },
                ThrowsMessage<std::runtime_error>(HasSubstr("more than 20000")));
}

TEST(Reader, NamesAFileThatCannotBeRead) {
    EXPECT_THAT(
        [] { return definition("no/such.csv"); },
        ThrowsMessage<std::runtime_error>(AllOf(StartsWith("no/such.csv: "), HasSubstr("No such file"))));
    EXPECT_THAT([] { return definition("."); },
                ThrowsMessage<std::runtime_error>(HasSubstr("Is a directory")));
}

TEST(Playback, LoopsFromItsStartAndTeleportsAtTheSeam) {
    const std::filesystem::path file = ::testing::TempDir() + "playback-" + std::to_string(getpid()) + ".csv";
    std::ofstream{file} << header << "1000,car,2,0\n1250,car,2,25\n";
    GameDefinition game = definition(file);
    std::filesystem::remove(file);

    const Entity* car = nullptr;
    game.create = [&car, create = game.create](World& world) {
        auto created = create(world);
        car = world.find(1);
        return created;
    };
    LocalGame driver{game, {.rates = {.tick_rate = 10}}};
    EXPECT_EQ(car->get(label), "car");
    EXPECT_DOUBLE_EQ(car->get(heading).radians, full_turn / 4);

    std::vector<std::pair<double, std::uint32_t>> places_and_teleports;
    for (Frame frame = 0; frame <= 5; ++frame) {
        if (frame > 0 && driver.begin_frame(frame)) driver.game().tick();
        places_and_teleports.emplace_back(car->get(position).y, car->teleports());
    }
    EXPECT_THAT(places_and_teleports,
                ElementsAre(Pair(0, 0), Pair(10, 0), Pair(20, 0), Pair(5, 1), Pair(15, 1), Pair(0, 2)));
}

}  // namespace
}  // namespace tickwire::playback
