package dev.cortado.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

/** The arrows of docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses ALL = new ClassFileImporter().importPackages("dev.cortado");

  @Test
  void theRuntimeAndWasiNeedTheJdkAlone() {
    classes()
        .that()
        .resideInAnyPackage("dev.cortado.runtime..", "dev.cortado.wasi..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "java..", "org.jspecify..", "dev.cortado.runtime..", "dev.cortado.wasi..")
        .check(ALL);
  }

  @Test
  void theEnginesKnowNothingOfWebAssembly() {
    classes()
        .that()
        .resideInAnyPackage("dev.cortado.graph..", "dev.cortado.profile..", "dev.cortado.viewer..")
        .should()
        .onlyDependOnClassesThat()
        .resideOutsideOfPackages("dev.cortado.runtime..", "dev.cortado.compiler..")
        .check(ALL);
  }

  @Test
  void theCompilersStagesFormNoCycle() {
    slices().matching("dev.cortado.compiler.(*)..").should().beFreeOfCycles().check(ALL);
  }
}
