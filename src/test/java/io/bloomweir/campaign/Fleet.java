package io.bloomweir.campaign;

import io.bloomweir.testing.AppProcess;
import io.bloomweir.testing.Damage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/// The campaign's instances, each a `bloomweir run` in a process of its own, with a state directory of its own.
final class Fleet implements AutoCloseable {
    private final List<String> jvmOptions;
    private final List<String> arguments;
    private final Path disks;
    private final List<Member> members = new ArrayList<>();
    private int disksUsed;

    final class Member {
        private final Path disk = disks.resolve("instance-" + disksUsed++);
        private AppProcess process;

        void start() {
            var all = new ArrayList<>(arguments);
            all.addAll(List.of("-X", "state.dir=" + disk));
            if (process != null) {
                process.close();
            }
            process = AppProcess.start(jvmOptions, Map.of("BLOOMWEIR_DEBUG", "1"), all);
        }

        AppProcess process() {
            return process;
        }

        void loseDisk() throws IOException {
            for (Path path : files()) {
                Files.delete(path);
            }
        }

        void damageCheckpoints(SplittableRandom random) throws IOException {
            for (Path path : files()) {
                if (path.toString().endsWith(".filter") && random.nextInt(4) > 0) {
                    Files.write(path, Damage.of(Files.readAllBytes(path), random));
                }
            }
        }

        private List<Path> files() throws IOException {
            try (var paths = Files.walk(disk)) {
                return paths.sorted(Comparator.reverseOrder()).toList();
            }
        }
    }

    Fleet(List<String> jvmOptions, List<String> arguments, Path disks) {
        this.jvmOptions = jvmOptions;
        this.arguments = arguments;
        this.disks = disks;
    }

    int size() {
        return members.size();
    }

    Member add() {
        var member = new Member();
        member.start();
        members.add(member);
        return member;
    }

    void remove(Member member) {
        members.remove(member);
        member.process.terminate();
        member.process.close();
    }

    Member any(SplittableRandom random) {
        return members.get(random.nextInt(members.size()));
    }

    void awaitRunning() {
        members.forEach(member -> member.process.awaitStderr("is running"));
    }

    /// No fault of the campaign is a reason for an instance to give up.
    void requireAlive() {
        for (Member member : members) {
            if (!member.process.isAlive()) {
                throw new AssertionError("An instance stopped by itself:\n" + member.process.stderr());
            }
        }
    }

    String logs() {
        return String.join(
                "\n----\n",
                members.stream().map(member -> member.process.stderr()).toList());
    }

    @Override
    public void close() {
        members.forEach(member -> member.process.close());
    }
}
