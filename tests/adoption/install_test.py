"""find_package(sluice), after cmake --install."""

import unittest

from outside import BUILD, CHECKOUT, OutsideTest, without


class InstallTest(OutsideTest):
    def test_the_example_runs_with_only_the_libraries_of_its_own_layers(self) -> None:
        project = self.example()
        project.configure(self.install(), *without("CLI11", "hiredis", "PostgreSQL", "SQLite3", "uriparser"))
        project.build()
        self.assert_streams_students(project.output / "service")

    def test_each_layer_brings_all_that_it_needs(self) -> None:
        project = self.every_layer()
        project.configure(self.install())
        project.build()

    def test_nothing_installed_points_back_at_the_checkout(self) -> None:
        self.install()
        files = list((self.scratch / "prefix").rglob("*.cmake"))
        self.assertTrue(files)
        for file in files:
            for folder in CHECKOUT, BUILD:
                self.assertNotIn(f"{folder}/", file.read_text(), file)

    def test_a_layer_that_cannot_be_used_is_refused_with_the_reason(self) -> None:
        found = self.install()
        for layer, reason in ("web", "sluice::io needs libuv"), ("ftp", "was built without sluice::ftp"):
            project = self.example("cmake_minimum_required(VERSION 4.4)\nproject(service CXX)\n"
                                   f"find_package(sluice REQUIRED COMPONENTS {layer})\n")
            with self.assertRaisesRegex(AssertionError, reason):
                project.configure(found, *without("libuv"))

    def test_an_old_standard_library_is_refused_by_name_and_an_optional_search_goes_on(self) -> None:
        old = self.install(), f"-DCMAKE_CXX_FLAGS=-I{self.scratch}"
        (self.scratch / "version").write_text("#define _GLIBCXX_RELEASE 12\n")
        with self.assertRaisesRegex(AssertionError, "Sluice needs GCC 16"):
            self.example().configure(*old)
        optional = self.example("cmake_minimum_required(VERSION 4.4)\nproject(service CXX)\n"
                                'find_package(sluice QUIET)\nmessage("found: ${sluice_FOUND}")\n')
        self.assertIn("found: 0", optional.configure(*old))


if __name__ == "__main__":
    unittest.main()
