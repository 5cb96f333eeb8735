/// What an instance serves over HTTP: health, Prometheus metrics, look-ups and the status page.
@NullMarked
package io.bloomweir.app.http;

import org.jspecify.annotations.NullMarked;
