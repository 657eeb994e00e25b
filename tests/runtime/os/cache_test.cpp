#include "runtime/os/cache.hpp"

#include <cstdlib>

#include <gtest/gtest.h>

namespace taemu {
namespace {

/// Gives each test an empty cache, and a folder with the files `a` and `b`.
class Cache : public ::testing::Test {
 protected:
  Cache() {
    setenv("XDG_CACHE_HOME", home_.path().c_str(), 1);
    os::write_file(built() / "a", "first");
    os::write_file(built() / "b", "second");
  }
  ~Cache() override { setenv("XDG_CACHE_HOME", old_home_.c_str(), 1); }

  std::filesystem::path built() const { return home_.path() / "built"; }
  static os::CachedFiles files_for(std::string_view key) { return {key, {"a", "b"}}; }

 private:
  std::string old_home_ = std::getenv("XDG_CACHE_HOME") == nullptr ? "" : std::getenv("XDG_CACHE_HOME");
  os::ScratchFolder home_;
};

TEST_F(Cache, KeepsFilesUnderTheirKey) {
  EXPECT_FALSE(files_for("key").are_there());
  files_for("key").take_from(built());
  EXPECT_TRUE(files_for("key").are_there());
  EXPECT_EQ(os::read_file(files_for("key").path("b")), "second");
  EXPECT_FALSE(files_for("other key").are_there());
}

TEST_F(Cache, NoticesAChangedOrMissingFile) {
  const os::CachedFiles files = files_for("key");
  files.take_from(built());
  os::write_file(files.path("b"), "secone");
  EXPECT_FALSE(files.are_there());
  files.take_from(built());
  EXPECT_TRUE(files.are_there());
  std::filesystem::remove(files.path("a"));
  EXPECT_FALSE(files.are_there());
}

TEST_F(Cache, RefusesTheFilesOfAnotherKey) {
  files_for("key").take_from(built());
  const os::CachedFiles other = files_for("other key");
  std::filesystem::copy(files_for("key").folder(), other.folder());
  EXPECT_FALSE(other.are_there());
}

TEST_F(Cache, KeepsTheMostRecentlyUsed) {
  namespace fs = std::filesystem;
  const fs::path first = files_for("first").folder();
  const fs::path cache = first.parent_path();
  for (int age = 1; age <= 250; ++age) {
    fs::create_directory(cache / std::to_string(age));
    fs::last_write_time(cache / std::to_string(age), fs::last_write_time(first) - std::chrono::hours(age));
  }
  const fs::path second = files_for("second").folder();
  EXPECT_EQ(std::distance(fs::directory_iterator(cache), {}), 200);
  EXPECT_TRUE(fs::exists(first) && fs::exists(second) && fs::exists(cache / "198"));
}

TEST_F(Cache, IsReplacedByAScratchFolderIfItCannotBeWritten) {
  setenv("XDG_CACHE_HOME", (built() / "a").c_str(), 1);
  std::filesystem::path folder;
  {
    const os::CachedFiles files = files_for("key");
    files.take_from(built());
    EXPECT_TRUE(files.are_there());
    folder = files.folder();
  }
  EXPECT_FALSE(std::filesystem::exists(folder));
}

}  // namespace
}  // namespace taemu
