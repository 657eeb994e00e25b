"""taemu as a part of another project's build."""
import json
import os
import shutil
import unittest

from outside import BUILD, CMAKE, WITH_CONTROLLER, OutsideTest, commit_all, copy_project, do
from program import ROOT

PARENT = """cmake_minimum_required(VERSION 3.22)
project(parent LANGUAGES CXX)
enable_testing()
add_subdirectory("{root}" taemu)
add_executable(own own.cpp)
taemu_add_test("{root}/scenarios/airbag/airbag.yaml")
get_directory_property(folders DIRECTORY "{root}" SUBDIRECTORIES)
while(folders)
  list(POP_FRONT folders folder)
  get_directory_property(inner DIRECTORY "${{folder}}" SUBDIRECTORIES)
  get_directory_property(own DIRECTORY "${{folder}}" BUILDSYSTEM_TARGETS)
  list(APPEND folders ${{inner}})
  list(APPEND targets ${{own}})
endwhile()
file(WRITE ${{PROJECT_BINARY_DIR}}/targets "${{targets}}")
"""


class Configured(OutsideTest):
    def test_taemu_is_optimised_and_leaves_the_parent_alone(self) -> None:
        self.write("CMakeLists.txt", PARENT.format(root=ROOT))
        self.write("own.cpp", "int main() {}\n")
        build = self.folder / "build"
        do(CMAKE, "-S", self.folder, "-B", build, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", CXXFLAGS="")

        commands = {unit["file"]: unit["command"]
                    for unit in json.loads((build / "compile_commands.json").read_text())}
        self.assertNotRegex(commands.pop(str(self.folder / "own.cpp")), r" -[DIOWf]| -std")
        self.assertGreater(len(commands), 20)
        for command in commands.values():
            self.assertRegex(command, " -O[23] ")
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (build / "CMakeCache.txt").read_text())

        targets = (build / "targets").read_text().split(";")
        self.assertIn("taemu", targets)
        self.assertEqual([name for name in targets if not name.startswith("taemu")], [])
        self.assertIn("Total Tests: 1\n", do(CMAKE.with_name("ctest"), "--test-dir", build, "-N"))
        do(CMAKE, "--install", build, "--prefix", self.folder / "prefix")
        self.assertFalse((self.folder / "prefix").exists())
        self.assertFalse((build / "CPackConfig.cmake").exists())


@unittest.skipUnless(os.environ.get("TAEMU_THOROUGH"), "builds taemu again; ./dev full runs it")
class Fetched(OutsideTest):
    def test_a_project_builds_taemu_from_git_and_runs_its_scenarios(self) -> None:
        # ccache helps only where the paths are those of the last time.
        work = BUILD / "tests/install/fetched by git"
        shutil.rmtree(work, ignore_errors=True)
        self.addCleanup(shutil.rmtree, work)
        source, build = self.folder / "taemu", work / "build"
        for name in "cmake", "model", "frontend", "runtime", "scenarios", "docs":
            shutil.copytree(ROOT / name, source / name)
        shutil.copy(ROOT / "CMakeLists.txt", source)

        launcher = ["-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"] if shutil.which("ccache") else []
        do(CMAKE, "-S", copy_project(work / "project"), "-B", build, f"-DREPOSITORY={commit_all(source)}",
           "-DCONTROLLER=ON", *launcher, CXXFLAGS="-O0")
        do(CMAKE, "--build", build, "-j", os.cpu_count() or 1)
        self.assert_ctest_gives(build, WITH_CONTROLLER)
        self.assertEqual(*({file.name for file in tree.glob("taemu-*") if file.is_file()}
                           for tree in (build / "_deps/taemu-build", BUILD)))
