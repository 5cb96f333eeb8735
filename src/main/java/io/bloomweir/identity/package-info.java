/// What makes two records the same: extractors and normalisers.
@NullMarked
package io.bloomweir.identity;

import org.jspecify.annotations.NullMarked;
