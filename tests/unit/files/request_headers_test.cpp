#include "services/gateway/files/request_headers.hpp"

#include <gtest/gtest.h>

namespace tickwire {
namespace {

TEST(Range, IsClosedOpenOrASuffix) {
    EXPECT_EQ(select_range("bytes=0-0", 100), (ByteRange{0, 1}));
    EXPECT_EQ(select_range("bytes=10-19", 100), (ByteRange{10, 10}));
    EXPECT_EQ(select_range("bytes=99-", 100), (ByteRange{99, 1}));
    EXPECT_EQ(select_range("bytes=-30", 100), (ByteRange{70, 30}));
    EXPECT_EQ(select_range("BYTES= ,010-019 ,", 100), (ByteRange{10, 10}));
}

TEST(Range, IsCutToTheFile) {
    EXPECT_EQ(select_range("bytes=90-100", 100), (ByteRange{90, 10}));
    EXPECT_EQ(select_range("bytes=-101", 100), (ByteRange{0, 100}));
    EXPECT_EQ(select_range("bytes=0-18446744073709551615", 100), (ByteRange{0, 100}));
    EXPECT_EQ(select_range("bytes=1-99999999999999999999999", 100), (ByteRange{1, 99}));
}

TEST(Range, IsUnsatisfiableIfItHasNoByteOfTheFile) {
    for (const char* header : {"bytes=100-", "bytes=100-200", "bytes=-0", "bytes=99999999999999999999999-"})
        EXPECT_EQ(select_range(header, 100), ByteRange{}) << header;
    EXPECT_EQ(select_range("bytes=0-", 0), ByteRange{});
}

TEST(Range, IsIgnoredIfMalformedOrOneOfSeveral) {
    for (const char* header :
         {"", "bytes", "bytes=", "bytes=-", "bytes=5", "bytes=5-2", "bytes=a-", "bytes=1-b", "bytes=--1",
          "bytes=+1-2", "lines=1-2", "bytes=0-1,5-6", "bytes=-1,-2"})
        EXPECT_EQ(select_range(header, 100), std::nullopt) << header;
    EXPECT_EQ(select_range("bytes=-5", 0), std::nullopt);
}

TEST(AcceptEncoding, AllowsGzipByNameOrByAStar) {
    for (const char* header :
         {"gzip", "GZip", "x-gzip", "gzip, deflate, br, zstd", "br;q=1.0, gzip ; q=0.001", "*", "gzip, *;q=0",
          "identity;q=0.5,gzip;q=0.5", ",, gzip", "br;q=0, gzip"})
        EXPECT_TRUE(prefers_gzip(header)) << header;
}

TEST(AcceptEncoding, RefusesGzipBySilenceOrByWeight) {
    for (const char* header : {"", "br", "identity", "gzipped", "gzip;q=0", "gzip; Q=0.000", "*, gzip;q=0",
                               "*;q=0", "gzip;q=0.5, identity", "gzip;q=0.5, *", "gzip;q=much"})
        EXPECT_FALSE(prefers_gzip(header)) << header;
}

}  // namespace
}  // namespace tickwire
