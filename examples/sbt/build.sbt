scalaVersion := "2.13.18"
scalacOptions ++= Seq("-Xlint", "-Werror")

libraryDependencies ++= Seq(
  "org.apache.spark" %% "spark-sql" % "4.3.0" % Provided,
  "org.scalatest" %% "scalatest" % "3.2.20" % Test,
  "io.github.twsrun" % "twsrun" % "0.3.0" % Test,
)
