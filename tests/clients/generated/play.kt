// Plays with models generated from the OpenAPI document, over the JDK's own HTTP client.

import clock.models.CreateGameRequest
import clock.models.Game
import clock.models.TurnRequest
import com.fasterxml.jackson.databind.DeserializationFeature
import com.fasterxml.jackson.databind.ObjectMapper
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule
import java.net.URI
import java.net.http.HttpClient
import java.net.http.HttpRequest
import java.net.http.HttpResponse

val json: ObjectMapper = ObjectMapper().registerModule(JavaTimeModule())
    .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
val http: HttpClient = HttpClient.newHttpClient()

fun post(url: String, body: Any): Game {
    val request = HttpRequest.newBuilder(URI(url)).header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(json.writeValueAsString(body))).build()
    val answer = http.send(request, HttpResponse.BodyHandlers.ofString())
    return json.readValue(answer.body(), Game::class.java)
}

fun main(args: Array<String>) {
    var game = post("${args[0]}/v1/games", CreateGameRequest(CreateGameRequest.Mode.winnable))
    while (game.status == Game.Status.playing) {
        game = post("${args[0]}/v1/games/${game.id}/turn", TurnRequest(count = 13))
    }
    println("${game.status} ${game.lastMove?.number}")
}
