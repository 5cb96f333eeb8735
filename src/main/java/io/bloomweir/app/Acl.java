package io.bloomweir.app;

/// A permission, in the words of `kafka-acls.sh`.
record Acl(String operation, String resourceType, String resource) {
    static Acl topic(String operation, String topic) {
        return new Acl(operation, "topic", topic);
    }

    static Acl group(String operation, String group) {
        return new Acl(operation, "group", group);
    }

    /// Kafka Streams names its transactions after the application.
    static Acl transactions(String applicationId) {
        return new Acl("Write", "transactional ids that begin with", applicationId + "-");
    }

    IllegalArgumentException missing() {
        return new IllegalArgumentException("an ACL is missing: allow this Kafka user " + operation + " on "
                + resourceType + " " + resource + " (topology-docs/security.md lists all that it needs)");
    }
}
