<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.loadstar</groupId>
    <artifactId>loadstar-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>loadstar-backend-mysql</artifactId>
  <description>MySQL and MariaDB as a warehouse.</description>

  <dependencies>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-shadow</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-server-urls</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
    </dependency>
    <dependency>
      <groupId>org.flywaydb</groupId>
      <artifactId>flyway-mysql</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.loadstar</groupId>
      <artifactId>loadstar-core</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>
</project>
