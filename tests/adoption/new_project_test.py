"""./dev new DIR."""

import unittest

from outside import CHECKOUT, OutsideTest, Project, run


class NewProjectTest(OutsideTest):
    def new_project(self) -> Project:
        project = Project(self.scratch / "projects" / "my shop")
        run(CHECKOUT / "dev", "new", project.folder)
        return project

    def test_it_builds_passes_its_test_and_streams(self) -> None:
        project = self.new_project()
        project.configure(self.install())
        self.assertFalse((project.output / "_deps/sluice-build/framework").exists())
        project.build()
        run("ctest", "--test-dir", project.output, "--no-tests=error", "--output-on-failure")
        self.assert_streams_students(project.output / "service")

    def test_with_no_installed_copy_it_builds_the_checkout(self) -> None:
        project = self.new_project()
        project.configure("-DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=NEVER")
        self.assertIn(str(CHECKOUT / "framework"), {word for command in project.commands() for word in command})

    def test_a_folder_in_use_is_left_alone(self) -> None:
        project = Project(self.scratch)
        project.write("main.cpp", "mine")
        with self.assertRaisesRegex(AssertionError, "already exists"):
            run(CHECKOUT / "dev", "new", project.folder)
        self.assertEqual({file.name: file.read_text() for file in project.folder.iterdir()}, {"main.cpp": "mine"})


if __name__ == "__main__":
    unittest.main()
