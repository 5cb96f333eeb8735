/// A deployed instance: settings, start-up checks, preload, reset and the demo's broker.
@NullMarked
package io.bloomweir.app;

import org.jspecify.annotations.NullMarked;
