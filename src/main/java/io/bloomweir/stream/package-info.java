/// De-duplication as a step of a Kafka Streams topology. Start at `Deduplicator`.
@NullMarked
package io.bloomweir.stream;

import org.jspecify.annotations.NullMarked;
