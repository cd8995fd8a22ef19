package bench

import com.fasterxml.jackson.databind.ObjectMapper
import example.{RunningCount, Visit}
import org.apache.spark.sql.streaming.TwsTester
import scala.collection.mutable
import scala.io.Source

/** Has Spark's TwsTester for Scala do the replay, and prints the counts as `twsrun state` does. */
object Peer {
  def main(args: Array[String]): Unit = {
    val tester = new TwsTester(new RunningCount())
    val json = new ObjectMapper()
    val counts = mutable.Map.empty[String, Long]
    for (batch <- Source.fromFile("seeds/events.jsonl").getLines().grouped(10000)) {
      val visits = batch.map(line => Visit(json.readTree(line).get("key").asText()))
      for ((key, rows) <- visits.groupBy(_.key)) {
        counts(key) = tester.test(key, rows.toList).head.count
      }
    }
    println("key,value,partition_id")
    counts.toSeq.sorted.foreach { case (key, count) => println(s"$key,$count,0") }
  }
}
