"""What a program that calls .NET runs on: cultures, and shared frameworks."""

import pytest

from harness.platforms import needs_posix

CULTURES = """
    use System;
    let price: Decimal = 1.5;
    println($"{String::Compare("a", "B")} {"e\\u0301".Normalize().Length} {(-1.5f64).ToString()}");
    println($"{-1.5} {-7} {-7i64:5} {price} {"i".to_upper()} {"-2.5".parse_f64()} {"-3".parse_i32()}");
"""


@needs_posix("LC_ALL")
@pytest.mark.parametrize(("locale", "number"), [("sv_SE.UTF-8", "\u22121,5"), ("tr_TR.UTF-8", "-1,5")])
def test_dotnet_follows_the_culture_and_mew_does_not(project, locale, number):
    printed = project.write(CULTURES).output("run", env={"LC_ALL": locale})
    assert printed == f"-1 1 {number}\n-1.5 -7    -7 1.5 I ok(-2.5) ok(-3)\n"


def test_only_a_program_that_calls_dotnet_needs_cultures(project):
    project.write({"text/lib.mew": '#name "text"\npub fn order() -> i32 { return 0; }'})
    project.write('#reference "local:text"\nprintln($"{order()}");')
    assert project.output("run", "-o", "out") == "0\n"
    assert "Invariant" in (project.folder / "out/main.runtimeconfig.json").read_text(encoding="utf-8")

    calling = 'pub fn order() -> i32 { for i in 0..1 { return System.String::Compare("a", "B"); } return 0; }'
    project.write({"text/lib.mew": '#name "text"\n' + calling})
    assert project.output("run", "-o", "out") == "-1\n"


def test_a_library_and_its_user_can_both_pass_sequences(project):
    library = """
        #name "sums"
        use System.Linq;
        pub fn total(numbers: Enumerable<i32>) -> i32 { return numbers.Sum(); }
    """
    program = """
        #reference "local:sums"
        println($"{total(System.Linq.Enumerable::Range(1, 3))}");
    """
    project.write({"sums/lib.mew": library, "main.mew": program})
    assert project.output("run", "--verify") == "6\n"
    assert project.write(program + "\n").output("run", "--verify") == "6\n"  # The library is not built again.


def test_an_unknown_framework_is_named(project):
    ended = project.write('#reference "framework:Microsoft.Nothing"').mew("check")
    assert "no shared framework `Microsoft.Nothing`" in ended.stderr


@pytest.mark.thorough
def test_a_web_service_answers_itself(project):
    project.write("""
        #reference "framework:Microsoft.AspNetCore.App"
        use System.Linq;
        use System.Net.Http;
        use Microsoft.AspNetCore.Builder;
        use Microsoft.Extensions.Logging;

        let builder = WebApplication::CreateSlimBuilder();
        builder.Logging.ClearProviders();
        let app = builder.Build();
        app.Urls.Add("http://127.0.0.1:0");
        app.MapGet("/double/{n}", |n: i32| n * 2);
        app.MapGet("/pair", || (1, (2, "a") as any));
        app.MapGet("/slow/{n}", slow);
        app.MapGet("/sum/{n}", |n: i32| await slow(n) + await slow(1));
        async fn slow(n: i32) -> i32 {
            await std.futures.delay(1);
            await System.Threading.Tasks.Task::Delay(1);
            return n;
        }
        app.StartAsync().Wait();
        let client = HttpClient::new(new HttpClientHandler { UseProxy: false });
        println(client.GetStringAsync($"{app.Urls.First()}/double/21").Result);
        println(client.GetStringAsync($"{app.Urls.First()}/slow/7").Result);
        println(await client.GetStringAsync($"{app.Urls.First()}/sum/7"));
        println(await client.GetStringAsync($"{app.Urls.First()}/pair"));
        await app.StopAsync();
    """)
    assert project.output("run") == '42\n7\n8\n{"item1":1,"item2":{"item1":2,"item2":"a"}}\n'
