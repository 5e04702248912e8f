// Every way of linking device code, with every compiler and offload driver that can link it.

#include "tests/runtime/programs/hip_project.h"

namespace hfb::test {
namespace {

using ::testing::HasSubstr;
using enum OffloadDriver;

// The first account opens with 100 and the second with 200.
constexpr std::string_view kBalances = "101 202 111 222 ";
std::string balances_from(int fat_binaries) {
  return std::string(kBalances) + "from " + std::to_string(fat_binaries) + "\n";
}

class LinkMode : public ::testing::TestWithParam<Toolchain> {
 protected:
  void SetUp() override { REQUIRE_TOOL(GetParam().clang()); }

  static Command defines(const std::string& account) {
    return {"-fgpu-allow-device-init", "-DENTRY=" + account, "-DNAMESPACE=in_" + account,
            account == "first" ? "-DOPENING=100" : "-DOPENING=200"};
  }

  Command whole(const std::string& account, const Command& flags = {}) {
    return {project.compile("account.hip", account + ".o", defines(account) + flags)};
  }

  Command halves(const std::string& account) {
    const Command flags = defines(account) + Command{"-fgpu-rdc"};
    return {project.compile("account_kernel.hip", account + "_kernel.o", flags),
            project.compile("account_state.hip", account + "_state.o", flags)};
  }

  Command host_object(const std::string& source = "two_accounts.c") {
    project.step({"gcc", "-I", source_path("include"), "-c", program_source(source), "-o", "main.o"});
    return {"main.o"};
  }

  Outcome link_and_run(const Command& inputs) { return project.run({project.link(host_object() + inputs, "app")}); }
  Outcome link_rdc_and_run(const Command& inputs) {
    return project.run({project.link_rdc(host_object() + inputs, "app")});
  }

  bool is_compressed(char version) {
    return read_file(project / "app").find(std::string("CCOB") + version) != std::string::npos;
  }

  HipProject project{GetParam()};
};

TEST_P(LinkMode, PlainFilesEachRegisterTheirOwnBundle) {
  EXPECT_THAT(link_and_run(whole("first") + whole("second")), Prints(balances_from(2)));
}

TEST_P(LinkMode, PlainArchiveLinksWithGcc) {
  project.step(Command{"ar", "rcs", "libaccounts.a"} + whole("first") + whole("second"));
  EXPECT_THAT(link_and_run({"-L.", "-laccounts"}), Prints(balances_from(2)));
}

TEST_P(LinkMode, RdcFilesShareOneBundle) {
  EXPECT_THAT(link_rdc_and_run(halves("first") + halves("second")), Prints(balances_from(1)));
}

TEST_P(LinkMode, ReopenedRdcLibraryStartsAfreshAndLeavesTheOtherAlone) {
  for (const std::string account : {"first", "second"}) {
    project.link_rdc(halves(account) + Command{"-shared"}, "lib" + account + ".so");
  }
  EXPECT_THAT(project.run({project.link(host_object("reopen_accounts.c"), "app")}),
              Prints(std::string(kBalances) + "105 from 3\n"));
}

TEST_P(LinkMode, RdcArchiveIsLinkedOrItsAbsenceExplained) {
  project.step(Command{"ar", "rcs", "libaccounts.a"} + halves("first") + halves("second"));
  const auto [version, driver] = GetParam();
  if (driver == new_driver && version < 22) {
    // These link without a word and register nothing.
    const Outcome outcome = link_rdc_and_run({"libaccounts.a"});
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("in app is not a registered kernel"), HasSubstr("--whole-archive")));
    if (version == 15) return;
    EXPECT_THAT(link_rdc_and_run({"-Wl,--whole-archive", "libaccounts.a", "-Wl,--no-whole-archive"}),
                Prints(balances_from(1)));
  } else {
    // Clang 15 finds an archive's device code only through -l, and links none of it unless told to.
    const Command by_name = {"-L.", "-laccounts", "-Xoffload-linker", "--whole-archive"};
    EXPECT_THAT(link_rdc_and_run(version == 15 ? by_name : Command{"libaccounts.a"}), Prints(balances_from(1)));
  }
}

// Only the old driver has --emit-static-lib.
using StaticLibrary = LinkMode;
TEST_P(StaticLibrary, EmittedArchiveLinksWithGcc) {
  project.link_rdc(halves("first") + halves("second") + Command{"--emit-static-lib"}, "libaccounts.a");
  EXPECT_THAT(link_and_run({"libaccounts.a"}), Prints(balances_from(1)));
}

// Clang 15 cannot combine two partial links, and knows no compression.
using RecentLinkMode = LinkMode;
TEST_P(RecentLinkMode, PartialLinksKeepTheirOwnStateAndConstructors) {
  const Command parts = {project.link_rdc(halves("first") + Command{"-r"}, "first.o"),
                         project.link_rdc(halves("second") + Command{"-r"}, "second.o")};
  EXPECT_THAT(link_and_run(parts), Prints(balances_from(2)));
}

TEST_P(RecentLinkMode, CompressedAndPlainBundlesShareASection) {
  EXPECT_THAT(link_and_run(whole("first", {"--offload-compress"}) + whole("second")), Prints(balances_from(2)));
  EXPECT_TRUE(is_compressed(GetParam().version == 22 ? 3 : 2));
}

// Clang 19's new driver passes the compression flag on to the host linker.
using CompressedRdc = LinkMode;
TEST_P(CompressedRdc, Runs) {
  EXPECT_THAT(link_rdc_and_run(halves("first") + halves("second") + Command{"--offload-compress"}),
              Prints(balances_from(1)));
  EXPECT_TRUE(is_compressed(GetParam().version == 22 ? 3 : 2));
}

auto with(const std::vector<Toolchain>& toolchains) { return ::testing::ValuesIn(toolchains); }
const auto kName = ::testing::PrintToStringParamName();

INSTANTIATE_TEST_SUITE_P(, LinkMode, with({{15}, {15, new_driver}, {19}, {19, new_driver}, {22}, {22, new_driver}}),
                         kName);
INSTANTIATE_TEST_SUITE_P(, StaticLibrary, with({{15}, {19}, {22}}), kName);
INSTANTIATE_TEST_SUITE_P(, RecentLinkMode, with({{19}, {19, new_driver}, {22}, {22, new_driver}}), kName);
INSTANTIATE_TEST_SUITE_P(, CompressedRdc, with({{19}, {22}, {22, new_driver}}), kName);

}  // namespace
}  // namespace hfb::test
