/// The Bloom filters, their sizing and their files. Nothing here needs Kafka.
@NullMarked
package io.bloomweir.filter;

import org.jspecify.annotations.NullMarked;
