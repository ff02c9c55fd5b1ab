// Table files, as editors, NumPy and spreadsheets save them.
#include <cstring>
#include <sylvite/latch.hpp>

#include "tests/support/backend_test.h"

namespace sylvite::test {
namespace {

void expect_the_two_rows(const std::string& text) {
  SCOPED_TRACE(text);
  LatchTable table{};
  ASSERT_EQ(sylvite_latch_table_parse(text.data(), text.size(), &table), SYLVITE_OK)
      << sylvite_last_error();
  ASSERT_EQ(table.rows, 2);
  const std::int8_t expected[2][6]{{1, -2, 3, 24, -24, 0}, {6, 5, 4, 3, 2, 1}};
  EXPECT_EQ(std::memcmp(table.triplets, expected, sizeof expected), 0);
}

auto refused(const std::string& text, const char* words) {
  return fails_with(SYLVITE_INVALID_ARGUMENT, words, [&] { parse_latch_table(text); });
}

const std::string good = "1,2,3,4,5,6\r\n";

TEST(LatchTableFile, ReadsWhatEditorsWrite) {
  for (const char* text :
       {"1,-2,3,24,-24,0\n6,5,4,3,2,1",
        "\xEF\xBB\xBF# sylvite latch table, version 1\r\n1,-2,3,24,-24,0\r\n6,5,4,3,2,1\r\n",
        "ax,ay,bx,by,cx,cy\r1 -2\t3 24 -24 0\r\r6 5 4 3 2 1\r",
        "# mine\n  1, -2, 3, 24, -24, 0,  # first; best\n\n6 ,5,4,3,2,1 \n",
        "1,-2\t3,24\t-24,0\n6,\t5,\t4,\t3,\t2,\t1", "+1,\u22122,03,\u00A024,-24,-0\n6|5|4|3|2|1"}) {
    expect_the_two_rows(text);
  }
}

TEST(LatchTableFile, ReadsWhatNumpyWrites) {
  expect_the_two_rows(
      "# ax ay bx by cx cy\n"
      "1.000000000000000000e+00 -2.000000000000000000e+00 3.000000000000000000e+00 "
      "2.400000000000000000e+01 -2.400000000000000000e+01 -0.000000000000000000e+00\n"
      "6.0 5.0 4. 3.000000 2E0 1\n");
}

TEST(LatchTableFile, ReadsWhatSpreadsheetsWrite) {
  for (const char* text :
       {"# sylvite latch table, version 1,,,,\n1,-2,3,24,-24,0\n6,5,4,3,2,1\n,,,,,\n",
        "sep=;\n# sylvite latch table; version 1;;;;\n1;-2;3;24;-24;0\n;;;;;\n6;5;4;3;2;1\n",
        "AX;AY;BX;BY;CX;CY\n1,00;-2,00;3,00;24,00;-24,00;0,00\n6,0\t5,0\t4,0\t3,0\t2,0\t1,0",
        R"("# a, b",""
"ax","ay","bx","by","cx","cy"
"1","-2","3","24","-24","0"
"6,0","5,0","4,0","3,0","2,0","1,0"
"","","","","","")",
        ",,,,,,,,\n,1,-2,3,24,-24,0,,\n,6,5,4,3,2,1,,\n"}) {
    expect_the_two_rows(text);
  }
}

TEST(LatchTableFile, FindsColumnsByTheHeadersNames) {
  expect_the_two_rows(",ax,ay,bx,by,cx,cy\n0,1,-2,3,24,-24,0\n1,6,5,4,3,2,1\n");
  expect_the_two_rows("cy;Note;cx;by;bx;ay;ax\n0;\"a; b\";-24;24;3;-2;1\n;;;;;;\n1;;2;3;4;5;6\n");
  const std::string header = "note,ax,ay,bx,by,cx,cy\n";
  EXPECT_TRUE(refused(header + "0,1,2,3,4,5,", "line 2: expected six integers"));
  EXPECT_TRUE(refused(header + "a,0,1,2,3,4,5,6", "line 2: there are more cells"));
  EXPECT_TRUE(refused(header + "#REF!,1,2,3,4,5,6", "line 2: '#REF!'"));
}

TEST(LatchTableFile, KeepsCommentsThatResembleRows) {
  for (const char* comment : {"#1,2,3,4,5,6", "# 1 2 3 4 5 6", "#-1 2 3 4 5 6", "#old:1,2,3,4,5,6",
                              "#TODO,,,,,", "######", "## ## ## ## ## ##", "#N/A means missing"}) {
    expect_the_two_rows(std::string("1,-2,3,24,-24,0 #N/A\n") + comment + "\n6,5,4,3,2,1");
  }
}

TEST(LatchTableFile, RefusesASpreadsheetsErrorInAnyCell) {
  for (const char* row :
       {"#N/A,2,3,4,5,6", "#N/A", "#REF!,#REF!,#REF!,#REF!,#REF!,#REF!", "\"#DIV/0!\",2,3,4,5,6",
        "#NV;2;3;4;5;6", "#WERT!\t2\t3\t4\t5\t6", "###,2,3,4,5,6", ",#N/A,,,,", "1,2,3,4,5,#N/A"}) {
    EXPECT_TRUE(refused(good + row, "line 2: '#")) << row;
    EXPECT_TRUE(refused(row + ("\n" + good), "is a spreadsheet's error")) << row;
  }
}

TEST(LatchTableFile, RefusesAMalformedRowWithItsLineAndTheCause) {
  const std::pair<const char*, const char*> rows[]{{"1,2,3,4,5", "found 5"},
                                                   {",2,3,4,5,6", "found 5"},
                                                   {"99,1,2,3,4,5,6", "found 7"},
                                                   {"1,0;2,0;3,0", "found 3"},
                                                   {"1,2,,3,4,5,6", "cell 3 is empty"},
                                                   {"1,2,3,4,5,6.5", "'6.5' is not whole"},
                                                   {"1,2,3,4,5-6", "'5-6' is not a number"},
                                                   {"1,2,3,4,5,nan", "'nan' is not a number"},
                                                   {"1,2,3,4,5,0x6", "'0x6' is not a number"},
                                                   {"\x1B[2J\xFF", "'?[2J?' is not a number"}};
  for (const auto& [row, cause] : rows) {
    EXPECT_TRUE(refused(good + "\n" + row, "line 3: expected six integers")) << row;
    EXPECT_TRUE(refused(good + "\n" + row, cause)) << row;
  }
  EXPECT_TRUE(refused(good + "1,2,3,25,5,6", "line 2: 25 is outside"));
  EXPECT_TRUE(refused(good + "1,2,3,4,5,99999999999", "is outside"));
  EXPECT_TRUE(refused("ax,ay,bx,by,cx\n" + good, "a header needs all six names"));
}

TEST(LatchTableFile, RefusesOtherVersionsEncodingsAndLengths) {
  for (const char* line :
       {"# sylvite latch table, version 2\n", "# sylvite latch table; version 2;\n",
        "\"# sylvite latch table, version 2\",,\n"}) {
    EXPECT_TRUE(refused(line + good, "line 1: this release reads version 1")) << line;
  }
  EXPECT_TRUE(refused(std::string("\xFF\xFE#\0", 4), "not UTF-8 text"));
  EXPECT_TRUE(refused("# nothing\n", "no rows"));
  std::string long_table;
  for (int i = 0; i < 513; ++i) long_table += good;
  EXPECT_TRUE(refused(long_table, "line 513"));
}

}  // namespace
}  // namespace sylvite::test
