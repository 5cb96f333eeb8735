package io.bloomweir;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RoomsTest {
    private static final Map<String, List<String>> MAY_IMPORT = Map.of(
            "cli", List.of("app", "files", "stream", "store", "identity", "filter"),
            "app", List.of("stream", "store", "identity", "filter"),
            "files", List.of("filter", "identity"),
            "stream", List.of("store", "filter", "identity"),
            "store", List.of("filter"),
            "identity", List.of(),
            "filter", List.of());

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.bloomweir");

    @Test
    void importsPointDownOnly() {
        MAY_IMPORT.forEach((room, allowed) -> forbid(
                room,
                MAY_IMPORT.keySet().stream()
                        .filter(other -> !other.equals(room) && !allowed.contains(other))
                        .map(other -> "io.bloomweir." + other + "..")
                        .toArray(String[]::new)));
    }

    @Test
    void theFilterNeedsNoKafka() {
        forbid("filter", "org.apache.kafka..");
    }

    @Test
    void theLibraryNeedsNoOptionalDependency() {
        for (String room : List.of("stream", "store", "identity", "filter")) {
            forbid(room, "picocli..", "ch.qos..", "de.siegmar..", "io.prometheus..", "kafka..");
        }
    }

    @Test
    void theLibraryUsesOnlyKafkasPublicApi() {
        for (String room : List.of("stream", "store", "identity")) {
            forbid(room, "org.apache.kafka..internals..");
        }
    }

    private static void forbid(String room, String... packages) {
        noClasses()
                .that()
                .resideInAPackage("io.bloomweir." + room + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages)
                .check(PRODUCT);
    }
}
