/// The filter as a Kafka Streams state store: journal, restore and checkpoint. Internal to Bloomweir.
@NullMarked
package io.bloomweir.store;

import org.jspecify.annotations.NullMarked;
